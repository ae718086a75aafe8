data "aws_region" "current" {}

locals {
  name = "logs-${data.aws_region.current.region}"
}

resource "terraform_data" "relay" {
  input = local.name
}

resource "aws_cloudwatch_log_group" "this" {
  name = local.name
}

resource "aws_ecr_repository" "relayed" {
  name = terraform_data.relay.output
}
