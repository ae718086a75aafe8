resource "aws_efs_file_system" "shared" {
  creation_token = "shared"
  encrypted      = false
}

resource "aws_ecr_repository" "api" {
  name         = "api"
  force_delete = true
}

resource "aws_cloudwatch_log_group" "audit" {
  name         = "/audit"
  skip_destroy = true
}

resource "aws_cloudwatch_log_group" "debug" {
  name = "/debug"
}

resource "aws_cognito_user_pool" "customers" {
  name                = "customers"
  deletion_protection = "ACTIVE"
}

resource "aws_cognito_user_pool" "trial" {
  name                = "trial"
  deletion_protection = "INACTIVE"
}

resource "aws_iam_user" "reports" {
  name = "reports"
}

resource "aws_iam_user_policy" "first" {
  name   = "first"
  user   = aws_iam_user.reports.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = [for n in range(30) : format("arn:aws:s3:::example-tenant-%04d/*", n)] }] })
}
