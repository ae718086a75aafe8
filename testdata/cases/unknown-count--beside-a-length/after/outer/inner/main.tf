variable "id" {}
resource "terraform_data" "x" { count = var.id != "" ? 1 : 0 }
