resource "terraform_data" "sink" {}

module "on" {
  source  = "./forwarder"
  sink_id = terraform_data.sink.id
}

module "off" {
  source  = "./forwarder"
  create  = false
  sink_id = terraform_data.sink.id
}
