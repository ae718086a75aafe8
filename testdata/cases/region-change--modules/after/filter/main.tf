variable "log_group" {}

variable "region" {
  default = null
}

resource "aws_cloudwatch_log_metric_filter" "this" {
  region         = var.region
  name           = "errors"
  pattern        = "ERROR"
  log_group_name = var.log_group
  metric_transformation {
    name      = "errors"
    namespace = "app"
    value     = "1"
  }
}
