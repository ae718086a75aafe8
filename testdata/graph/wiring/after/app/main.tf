variable "table_id" { type = string }

resource "terraform_data" "worker" { input = var.table_id }

output "id" { value = terraform_data.worker.id }
