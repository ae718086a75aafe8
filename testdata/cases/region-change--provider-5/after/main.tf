resource "aws_vpc" "main" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_vpc" "dr" {
  provider   = aws.dr
  cidr_block = "10.2.0.0/16"
}

resource "aws_subnet" "forgotten" {
  vpc_id     = aws_vpc.dr.id
  cidr_block = "10.2.0.0/24"
}

resource "aws_subnet" "dr" {
  provider   = aws.dr
  vpc_id     = aws_vpc.dr.id
  cidr_block = "10.2.1.0/24"
}

resource "aws_vpc_peering_connection" "dr" {
  vpc_id      = aws_vpc.main.id
  peer_vpc_id = aws_vpc.dr.id
  peer_region = "us-east-2"
}
