resource "aws_vpc" "main" { cidr_block = "10.7.0.0/16" }
resource "aws_internet_gateway" "main" { vpc_id = aws_vpc.main.id }
resource "aws_route_table" "public" { vpc_id = aws_vpc.main.id }

resource "aws_route" "out" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

# Change: a subnet is added at the end of a count.
resource "aws_subnet" "public" {
  count      = 2
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}

resource "aws_route_table_association" "public" {
  count          = 2
  subnet_id      = aws_subnet.public[count.index].id
  route_table_id = aws_route_table.public.id
}

# Change: a volume grows.
resource "aws_ebs_volume" "data" {
  availability_zone = "us-west-2a"
  size              = 50
}

# Change: a bucket gets another tag value.
resource "aws_s3_bucket" "assets" {
  bucket = "example-assets"
  tags   = { team = "storefront" }
}

# Change: a table's deletion protection is turned on.
resource "aws_dynamodb_table" "carts" {
  name                        = "carts"
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "id"
  deletion_protection_enabled = true
  attribute {
    name = "id"
    type = "S"
  }
}

# Change: a policy allows one more action.
resource "aws_iam_policy" "assets" {
  name = "assets"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["s3:GetObject", "s3:PutObject"], Resource = "${aws_s3_bucket.assets.arn}/*" }]
  })
}

# Change: an instance with a boot script joins a subnet that is routed already.
resource "aws_instance" "web" {
  ami           = "ami-12345678"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.public[0].id
  user_data     = "#!/bin/sh\ndnf install -y nginx\n"
}
