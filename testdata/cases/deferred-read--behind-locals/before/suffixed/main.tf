variable "suffix" {}

data "aws_region" "current" {}

locals {
  name = "logs-${data.aws_region.current.region}-${var.suffix}"
}

resource "aws_cloudwatch_log_group" "this" {
  name = local.name
}
