resource "aws_iam_role" "app" {
  name               = "app"
  assume_role_policy = local.trust
}

resource "aws_iam_policy" "this" {
  for_each = toset(["listed", "unlisted"])
  name     = each.key
  policy   = local.read
}

resource "aws_iam_role_policy_attachment" "listed" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.this["listed"].arn
}

resource "aws_iam_role_policy_attachment" "unlisted" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.this["unlisted"].arn
}

resource "aws_vpc" "main" {
  cidr_block = "10.20.0.0/16"
}

resource "aws_network_acl" "inline" {
  vpc_id = aws_vpc.main.id
  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    from_port  = 443
    to_port    = 443
    cidr_block = "10.0.0.0/8"
  }
}

resource "aws_sns_topic" "kept" {
  name = "alerts"
}

resource "aws_sns_topic" "twin" {
  name       = "alerts"
  depends_on = [aws_sns_topic.kept]
}
