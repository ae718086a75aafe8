variable "public" {}

variable "private" {}

locals {
  vpc_id = try(aws_vpc.this[0].id, "")
}

resource "aws_vpc" "this" {
  count      = 1
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "public" {
  count      = length(var.public)
  vpc_id     = local.vpc_id
  cidr_block = var.public[count.index]
}

resource "aws_subnet" "private" {
  count      = length(var.private)
  vpc_id     = local.vpc_id
  cidr_block = var.private[count.index]
}
