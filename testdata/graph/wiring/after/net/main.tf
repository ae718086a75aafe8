variable "zones" { type = list(string) }

locals { vpc_id = null_resource.vpc.id }

resource "null_resource" "vpc" {}

resource "terraform_data" "subnet" {
  count = length(var.zones)
  input = local.vpc_id
}

resource "terraform_data" "route" { input = null_resource.vpc.id }

resource "terraform_data" "association" {
  count = length(var.zones)
  input = terraform_data.subnet[count.index].id
}

output "vpc_id" { value = null_resource.vpc.id }
output "subnet_ids" { value = terraform_data.subnet[*].id }

output "ready" {
  value      = true
  depends_on = [terraform_data.route]
}
