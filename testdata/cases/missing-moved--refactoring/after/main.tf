module "network" {
  source = "./network"
  name   = "core"
}

resource "aws_ebs_volume" "ledger" {
  availability_zone = "us-west-2a"
  size              = 10
  tags              = { Name = "ledger" }
}

resource "aws_ebs_volume" "cache" {
  availability_zone = "us-west-2a"
  size              = 10
  tags              = { Name = "cache" }
}

resource "aws_iam_role" "app" {
  name               = "app"
  assume_role_policy = local.trust
}

resource "aws_iam_policy" "first" {
  name   = "one"
  policy = local.read
}

resource "aws_iam_policy" "second" {
  name   = "two"
  policy = local.read
}

resource "aws_iam_role_policy_attachment" "first" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.first.arn
}

resource "aws_iam_role_policy_attachment" "second" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.second.arn
}

resource "aws_vpc" "edge" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_security_group" "edge" {
  name   = "edge"
  vpc_id = aws_vpc.edge.id
}

resource "aws_vpc_security_group_egress_rule" "out" {
  security_group_id = aws_security_group.edge.id
  ip_protocol       = "-1"
  cidr_ipv4         = "10.0.0.0/8"
}

resource "aws_sqs_queue" "renamed" {
  name = "orders-v2"
}

resource "aws_cloudwatch_log_group" "east" {
  region = "us-east-1"
  name   = "/app/regional"
}

import {
  to = aws_dynamodb_table.sessions
  id = "sessions"
}

resource "aws_dynamodb_table" "sessions" {
  name         = "sessions"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}
