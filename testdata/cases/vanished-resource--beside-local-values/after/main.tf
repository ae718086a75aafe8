resource "random_id" "suffix" {
  byte_length = 4
}

resource "aws_ecr_repository" "images" {
  name = "images-${random_id.suffix.hex}"
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}

resource "aws_iam_user" "deploy" {
  name = "deploy"
}

resource "aws_cloudwatch_event_bus" "orders" {
  name = "orders"
}
