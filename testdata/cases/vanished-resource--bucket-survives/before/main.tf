
resource "random_id" "s" {
  byte_length = 2
}
resource "terraform_data" "x" {}
data "aws_caller_identity" "me" {}
module "m" {
  source = "./m"
  count  = 2
  n      = "n${count.index}-${random_id.s.hex}"
}
resource "aws_s3_bucket" "b" {
  bucket = "shared-bucket"
}
