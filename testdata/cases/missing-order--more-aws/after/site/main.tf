variable "name" { type = string }
variable "acl" { type = string }

resource "aws_s3_bucket" "this" { bucket = "example-${var.name}" }

resource "aws_s3_bucket_public_access_block" "this" {
  bucket            = aws_s3_bucket.this.id
  block_public_acls = false
}

resource "aws_s3_bucket_acl" "this" {
  bucket = aws_s3_bucket.this.id
  acl    = var.acl
}
