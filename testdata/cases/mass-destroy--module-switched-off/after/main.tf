variable "enabled" {
  default = false
}

module "tenants" {
  source = "./tenants"
  count  = var.enabled ? 1 : 0
}

resource "aws_sns_topic" "ops" {
  name = "ops"
}
