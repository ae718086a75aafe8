# Change: a table's block is renamed.
resource "aws_dynamodb_table" "orders" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}

moved {
  from = aws_dynamodb_table.table
  to   = aws_dynamodb_table.orders
}

# Change: a bucket moves into a module.
module "uploads" {
  source = "./storage"
  name   = "example-uploads"
}

moved {
  from = aws_s3_bucket.uploads
  to   = module.uploads.aws_s3_bucket.this
}

moved {
  from = aws_s3_bucket_versioning.uploads
  to   = module.uploads.aws_s3_bucket_versioning.this
}

# Change: count becomes for_each.
resource "aws_iam_user" "bot" {
  for_each = toset(["deploy", "backup"])
  name     = each.key
}

moved {
  from = aws_iam_user.bot[0]
  to   = aws_iam_user.bot["deploy"]
}

moved {
  from = aws_iam_user.bot[1]
  to   = aws_iam_user.bot["backup"]
}

# Change: a repository is handed over to another state.
removed {
  from = aws_ecr_repository.legacy
  lifecycle { destroy = false }
}

# Change: a resource gains a count, which Terraform moves by itself.
resource "aws_sns_topic" "events" {
  count = 1
  name  = "events"
}

# Change: a log group made by hand is imported and given a retention.
resource "aws_cloudwatch_log_group" "audit" {
  name              = "/audit"
  retention_in_days = 365
}

import {
  to = aws_cloudwatch_log_group.audit
  id = "/audit"
}
