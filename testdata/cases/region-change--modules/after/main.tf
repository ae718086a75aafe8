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

module "errors" {
  source    = "./filter"
  log_group = aws_cloudwatch_log_group.app.name
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "aliased" {
  provider = aws.home
  name     = "aliased"
  vpc_id   = aws_vpc.main.id
}

resource "aws_sns_topic_policy" "pinned" {
  region = "us-west-2"
  arn    = aws_sns_topic.alerts.arn
  policy = jsonencode({ Version = "2012-10-17", Statement = [] })
}

resource "aws_kms_replica_key" "replica" {
  region          = "us-east-1"
  primary_key_arn = aws_kms_key.primary.arn
}

resource "aws_sns_topic" "unrelated" {
  name = "unrelated"
}
