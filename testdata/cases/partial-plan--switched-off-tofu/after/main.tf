variable "workers" { default = 2 }

resource "terraform_data" "app" {}
resource "terraform_data" "worker" { count = var.workers }
resource "terraform_data" "off" { count = var.workers > 5 ? 1 : 0 }

resource "terraform_data" "disabled" {
  lifecycle { enabled = false }
}
