variable "create" { default = true }
variable "sink_id" { type = string }

resource "terraform_data" "this" {
  count = var.create ? (var.sink_id != "" ? 1 : 0) : 0
}
