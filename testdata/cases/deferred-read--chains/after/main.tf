provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "main" }
}

resource "terraform_data" "release" {
  input = 2
}

module "lookup" {
  source     = "./lookup"
  depends_on = [aws_vpc.main, terraform_data.release]
}

module "app" {
  source   = "./app"
  for_each = toset(["a", "b"])
  name     = each.key
  vpc_id   = module.lookup.vpc_id
}

resource "aws_security_group" "renamed_too" {
  name   = "new"
  vpc_id = module.lookup.vpc_id
}

data "aws_region" "late" {
  depends_on = [terraform_data.release]
}

resource "aws_ssm_parameter" "region" {
  name           = "/region"
  type           = "String"
  insecure_value = data.aws_region.late.region
}

data "aws_partition" "late" {
  depends_on = [aws_ssm_parameter.region]
}

locals {
  partition = data.aws_partition.late.partition
}

resource "aws_cloudwatch_log_group" "through_local" {
  name = "logs-${local.partition}"
}
