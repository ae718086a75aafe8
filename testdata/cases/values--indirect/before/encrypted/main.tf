variable "settings" {}
resource "terraform_data" "grant" { count = var.settings.kms_key_arn != null ? 1 : 0 }
resource "terraform_data" "alarm" { count = var.settings.alarm ? 1 : 0 }
