variable "bucket" {}
variable "file" {}
variable "etag" { default = null }

resource "aws_s3_object" "this" {
  bucket = var.bucket
  key    = "index.html"
  source = var.file
  etag   = var.etag
}
