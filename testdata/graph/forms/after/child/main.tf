variable "list" { type = list(string) }
variable "set" { type = set(string) }
variable "prefixed" { type = string }
variable "unset" { default = null }
variable "options" {
  type = object({ enabled = optional(bool, true), target = optional(string), other = optional(string) })
}

output "ids" { value = var.list }
output "names" { value = [for i, id in var.list : "n${i}"] }

resource "terraform_data" "typed_list" { count = length(var.list) }
resource "terraform_data" "typed_set" { count = length(var.set) }
resource "terraform_data" "typed_set_keys" { for_each = var.set }
resource "terraform_data" "optional_default" { count = var.options.enabled ? 1 : 0 }
resource "terraform_data" "optional_computed" { count = var.options.target != null ? 1 : 0 }
resource "terraform_data" "optional_absent" { count = var.options.other != null ? 1 : 0 }
resource "terraform_data" "unset" { count = var.unset != null ? 1 : 0 }
resource "terraform_data" "prefixed_variable" { count = var.prefixed != "" ? 1 : 0 }
