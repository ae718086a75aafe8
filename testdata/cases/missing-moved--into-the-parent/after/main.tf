resource "aws_iam_policy" "read" {
  name   = "read"
  policy = local.read
}

resource "aws_iam_role" "batch" {
  name               = "batch"
  assume_role_policy = local.trust
}

resource "aws_iam_role" "api" {
  name                = "api"
  assume_role_policy  = local.trust
  managed_policy_arns = [aws_iam_policy.read.arn]
}
