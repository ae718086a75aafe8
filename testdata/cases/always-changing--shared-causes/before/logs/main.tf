variable "tags" {}

resource "aws_cloudwatch_log_group" "this" {
  name = "in-module"
  tags = var.tags
}
