resource "null_resource" "sink" {}

module "service" {
  source   = "./service"
  for_each = { a = 1, b = 2 }
  sink_id  = null_resource.sink.id
}
