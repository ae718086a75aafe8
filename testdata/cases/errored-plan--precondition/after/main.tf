variable "replicas" { default = 0 }
variable "probes" { default = false }

resource "null_resource" "sink" {}

resource "terraform_data" "service" {
  lifecycle {
    precondition {
      condition     = var.replicas > 0
      error_message = "The service needs a replica."
    }
  }
}

# Has no instances, and reads a value that is unknown, but did not fail.
resource "terraform_data" "probe" { count = var.probes ? length(null_resource.sink.id) : 0 }
