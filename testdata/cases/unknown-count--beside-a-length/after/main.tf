variable "n" { default = 0 }
variable "none" { default = {} }
resource "terraform_data" "src" { count = 2 }
resource "terraform_data" "one" {}
locals { ids = toset(terraform_data.src[*].id) }
module "outer" {
  source   = "./outer"
  for_each = toset(["a", "b"])
  id       = terraform_data.one.id
}
module "counted" {
  source = "./outer/inner"
  count  = terraform_data.one.id == "" ? 0 : 1
  id     = "x"
}
resource "terraform_data" "via_local" { for_each = local.ids }
resource "terraform_data" "off" { count = var.n }
resource "terraform_data" "off_each" { for_each = var.none }
resource "terraform_data" "len" { count = var.n * length(terraform_data.src) }
