resource "aws_iam_policy" "read" {
  name   = "read"
  policy = local.read
}

resource "aws_iam_role" "batch" {
  name               = "batch"
  assume_role_policy = local.trust
}

resource "aws_iam_role" "api" {
  name               = "api"
  assume_role_policy = local.trust
}

resource "aws_iam_role_policy_attachment" "api" {
  role       = aws_iam_role.api.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_role_policy_attachment" "batch" {
  role       = aws_iam_role.batch.name
  policy_arn = aws_iam_policy.read.arn
}
