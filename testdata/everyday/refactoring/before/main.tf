resource "aws_dynamodb_table" "table" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_s3_bucket" "uploads" { bucket = "example-uploads" }

resource "aws_s3_bucket_versioning" "uploads" {
  bucket = aws_s3_bucket.uploads.id
  versioning_configuration { status = "Enabled" }
}

resource "aws_iam_user" "bot" {
  count = 2
  name  = ["deploy", "backup"][count.index]
}

resource "aws_ecr_repository" "legacy" { name = "legacy" }
resource "aws_sns_topic" "events" { name = "events" }
