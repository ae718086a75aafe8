terraform {
  required_providers {
    null   = { source = "hashicorp/null" }
    local  = { source = "hashicorp/local" }
    random = { source = "hashicorp/random" }
  }
}
resource "null_resource" "mig" { triggers = { v = 2 } }
resource "random_id" "id" { byte_length = 8 }
module "m" {
  source     = "./m"
  depends_on = [null_resource.mig]
}
resource "local_file" "stamp" {
  filename = "s"
  content  = timestamp()
}
resource "local_file" "json" {
  filename = "j"
  content  = jsonencode({ a = 1 })
}
resource "local_file" "sh" {
  filename = "a.sh"
  content  = "a\r\nb\r\n"
}
resource "local_file" "t" {
  filename = "t.conf"
  content  = "$${var.x}"
}
resource "null_resource" "keyed" { for_each = toset([random_id.id.hex]) }
resource "local_file" "gone" {
  filename = "gone"
  content  = "a"
}
