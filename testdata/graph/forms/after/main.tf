variable "on" { default = true }
variable "off" { default = false }

resource "terraform_data" "node" {
  count = 2
  input = "node-${count.index}"
}
resource "terraform_data" "team" { for_each = toset(["red", "blue"]) }
resource "terraform_data" "optional" { count = 1 }
resource "terraform_data" "absent" { count = 0 }
resource "terraform_data" "named" { input = "web" }
resource "terraform_data" "derived" { input = "web-${local.id}" }
resource "null_resource" "thing" {}
resource "random_integer" "size" {
  min = 1
  max = 2
}
resource "random_string" "suffix" { length = 6 }

data "cloudinit_config" "plain" {
  gzip = false
  part { content = "x" }
}
data "cloudinit_config" "naming" {
  gzip = false
  part { content = terraform_data.named.input }
}
data "cloudinit_config" "relayed" {
  gzip = false
  part { content = local.name }
}
data "cloudinit_config" "fed" {
  gzip = false
  part { content = local.id }
}
data "cloudinit_config" "waiting" {
  gzip = false
  part { content = "x" }
  depends_on = [terraform_data.named]
}

locals {
  name     = terraform_data.named.input
  id       = null_resource.thing.id
  ids      = terraform_data.node[*].id
  settings = { enabled = true, target = local.id }
  nested   = { ids = local.ids, map = { a = local.id } }
}

module "child" {
  source   = "./child"
  list     = local.ids
  set      = local.ids
  options  = { target = local.id }
  prefixed = "app-${local.id}"
}

module "late" {
  source     = "./late"
  depends_on = [terraform_data.named]
}
