variable "ids" {}
locals { first = values(var.ids)[0] }
resource "random_pet" "p" { keepers = { a = var.ids["a"] } }
resource "random_pet" "l" { keepers = { a = local.first } }
output "name" { value = random_pet.p.id }
