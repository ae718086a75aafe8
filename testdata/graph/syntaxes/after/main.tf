resource "null_resource" "sink" {}

locals { sink = "overridden" }

resource "terraform_data" "overridden" {
  count = local.sink != "" ? 1 : 0
  input = "base"
}

module "json" {
  source  = "./json"
  sink_id = null_resource.sink.id
}

module "plain" {
  source  = "./plain"
  sink_id = null_resource.sink.id
}
