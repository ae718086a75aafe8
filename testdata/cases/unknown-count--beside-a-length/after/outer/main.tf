variable "id" {}
module "inner" {
  source = "./inner"
  id     = var.id
}
