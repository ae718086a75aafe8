variable "services" {
  default = ["web", "jobs"]
}

module "service" {
  count  = length(var.services)
  source = "./service"
  name   = var.services[count.index]
}

locals {
  volumes = ["green", "blue"]
  weights = [0, 100]
}

resource "aws_ebs_volume" "disk" {
  count             = length(local.volumes)
  availability_zone = "us-west-2a"
  size              = 10
  tags              = { Name = local.volumes[count.index] }
}

resource "aws_ssm_parameter" "weight" {
  count          = 2
  name           = "/weight/${count.index}"
  type           = "String"
  insecure_value = local.weights[count.index]
}
