variable "sink_id" { type = string }

resource "terraform_data" "forwarder" { count = var.sink_id != "" ? 1 : 0 }
