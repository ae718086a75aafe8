locals {
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
  read = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::example-reports/*" }]
  })
}

resource "aws_vpc" "main" { cidr_block = "10.8.0.0/16" }
resource "aws_sns_topic" "alerts" { name = "alerts" }
resource "aws_sqs_queue" "jobs" { name = "jobs" }
resource "aws_s3_bucket" "reports" { bucket = "example-reports" }
resource "aws_route53_zone" "main" { name = "example.com" }
resource "aws_route_table" "private" { vpc_id = aws_vpc.main.id }

resource "aws_iam_role" "api" {
  name               = "api"
  assume_role_policy = local.trust
}

resource "aws_iam_policy" "read" {
  name   = "read-reports"
  policy = local.read
}

resource "aws_iam_role_policy_attachment" "api" {
  role       = aws_iam_role.api.name
  policy_arn = aws_iam_policy.read.arn
}
