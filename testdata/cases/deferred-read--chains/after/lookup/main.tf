data "aws_vpc" "main" {
  tags = { Name = "main" }
}

output "vpc_id" {
  value = data.aws_vpc.main.id
}
