variable "policy" {}

resource "aws_ssm_parameter" "this" {
  name           = "/policy"
  type           = "String"
  insecure_value = var.policy
}
