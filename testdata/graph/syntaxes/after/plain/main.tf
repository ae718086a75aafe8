variable "sink_id" { type = string }

locals { wanted = var.sink_id != "" }

resource "terraform_data" "forwarder" {
  count = local.wanted ? 1 : 0
  input = <<-TEXT
    %{for name in ["a", "b"]~}
    ${name} ${var.sink_id}
    %{endfor~}
  TEXT
}

check "present" {
  data "cloudinit_config" "scoped" {
    part { content = "x" }
  }
  assert {
    condition     = data.cloudinit_config.scoped.gzip
    error_message = "Not compressed."
  }
}
