resource "aws_vpc" "main" {
  cidr_block = "10.20.0.0/16"
}

resource "aws_cloudwatch_log_group" "app" {
  name = "/app"
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}

resource "aws_kms_key" "primary" {
  multi_region = true
}
