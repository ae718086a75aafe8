provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
}

provider "aws" {
  alias                   = "stamped"
  skip_metadata_api_check = true
  default_tags {
    tags = { deployed = plantimestamp() }
  }
}

locals {
  tags = { team = "shop", at = timestamp() }
}

resource "aws_cloudwatch_log_group" "by_provider" {
  provider = aws.stamped
  count    = 2
  name     = "by-provider-${count.index}"
}

resource "aws_cloudwatch_log_group" "by_local" {
  name = "by-local"
  tags = local.tags
}

module "logs" {
  source = "./logs"
  tags   = local.tags
}

resource "aws_ssm_parameter" "hash" {
  name  = "/hash"
  type  = "SecureString"
  value = bcrypt("canary-secret-hash", 4)
}

resource "aws_ssm_parameter" "beside_known" {
  name           = "/beside-known"
  type           = "String"
  insecure_value = "${aws_cloudwatch_log_group.by_local.name}-${uuid()}"
}

resource "null_resource" "every_time" {
  triggers = { at = timestamp() }
}

resource "aws_ssm_parameter" "follows_trigger" {
  name           = "/follows-trigger"
  type           = "String"
  insecure_value = null_resource.every_time.id
}

resource "aws_cloudwatch_log_group" "stable_uuid" {
  name = "stable-uuid"
  tags = { id = uuidv5("dns", "a.example.com") }
}
