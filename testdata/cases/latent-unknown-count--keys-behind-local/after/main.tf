resource "terraform_data" "node" {
  count = 2
  input = "node-${count.index}-of-2"
}

locals {
  ids   = toset(terraform_data.node[*].id)
  names = toset(terraform_data.node[*].input)
}

resource "terraform_data" "by_id" { for_each = local.ids }
resource "terraform_data" "by_name" { for_each = local.names }
resource "terraform_data" "by_id_and_port" { for_each = toset(formatlist("%s:443", terraform_data.node[*].id)) }
