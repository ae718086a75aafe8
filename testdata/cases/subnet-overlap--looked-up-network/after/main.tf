data "aws_vpc" "shared" {
  tags = {
    Name = "shared"
  }
}

data "aws_subnet" "platform" {
  vpc_id     = data.aws_vpc.shared.id
  cidr_block = "10.20.0.0/20"
}

resource "aws_subnet" "team" {
  for_each = {
    clash     = "10.20.8.0/24"
    free      = "10.20.16.0/24"
    secondary = "100.64.0.0/24"
    stray     = "10.21.0.0/24"
  }
  vpc_id     = data.aws_vpc.shared.id
  cidr_block = each.value
}
