variable "name" {}

resource "aws_ecr_repository" "this" {
  name = "apps/${var.name}"
}

resource "aws_cloudwatch_log_group" "this" {
  name = "/apps/${var.name}"
}
