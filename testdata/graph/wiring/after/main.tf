variable "zones" { default = ["a", "b", "c"] }
variable "use_spare" { default = false }
variable "unset" { default = null }

locals {
  key      = var.use_spare ? null_resource.spare.id : null_resource.key.id
  settings = { key = local.key, spare = null_resource.spare.id, stamp = timestamp() }
  team     = "web"
}

resource "null_resource" "key" {}
resource "null_resource" "spare" {}
resource "null_resource" "off" { count = var.use_spare ? 1 : 0 }
resource "null_resource" "on" { count = !var.use_spare ? 1 : 0 }
resource "null_resource" "also_on" { count = !var.use_spare ? 1 : 0 }
resource "null_resource" "table" { for_each = toset(var.zones) }

module "net" {
  source = "./net"
  zones  = var.zones
}

module "app" {
  source   = "./app"
  for_each = toset(["a", "b"])
  table_id = null_resource.table[each.key].id
}

module "gated" {
  source     = "./app"
  table_id   = null_resource.key.id
  depends_on = [module.net]
}

resource "terraform_data" "direct" { input = null_resource.key.id }
resource "terraform_data" "by_local" { input = local.key }
resource "terraform_data" "by_field" { input = local.settings.spare }
resource "terraform_data" "by_output" { input = module.net.subnet_ids[1] }
resource "terraform_data" "by_module_key" { input = module.app["b"].id }
resource "terraform_data" "by_try" { input = try(null_resource.off[0].id, null_resource.on[0].id) }
resource "terraform_data" "all" { input = module.net.subnet_ids }

resource "terraform_data" "same_index" {
  count = 3
  input = module.net.subnet_ids[count.index]
}

resource "terraform_data" "wraps" {
  count = 4
  input = element(module.net.subnet_ids, count.index)
}

resource "terraform_data" "each_value" {
  for_each = null_resource.table
  input    = each.value.id
}

resource "terraform_data" "known_local" {
  input            = module.net.vpc_id
  triggers_replace = local.team
}

resource "terraform_data" "ready" { input = module.net.ready }

resource "terraform_data" "triggered" {
  lifecycle {
    replace_triggered_by  = [terraform_data.ready]
    create_before_destroy = true
    ignore_changes        = [input]
  }
}

resource "terraform_data" "optional" {
  input            = var.unset
  triggers_replace = "v1"
}

data "cloudinit_config" "dynamic" {
  dynamic "part" {
    for_each = [null_resource.spare]
    content {
      content = part.value.id
    }
  }
}

output "stamp" { value = local.settings.stamp == "" }
output "subnet" { value = module.net.subnet_ids[0] }
