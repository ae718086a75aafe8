terraform {
  required_providers {
    null   = { source = "hashicorp/null" }
    local  = { source = "hashicorp/local" }
    random = { source = "hashicorp/random" }
  }
}
resource "null_resource" "mig" { triggers = { v = 1 } }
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
  content  = "{\"a\": 1}"
}
resource "local_file" "sh" {
  filename = "a.sh"
  content  = "a\nb\n"
}
resource "local_file" "t" {
  filename = "t.conf"
  content  = "a"
}
resource "null_resource" "keyed" { for_each = {} }
resource "local_file" "gone" {
  filename = "gone"
  content  = "a"
}
