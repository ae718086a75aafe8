module "net" {
  source = "./network"
  name   = "core"
}

resource "aws_ebs_volume" "data" {
  availability_zone = "us-west-2a"
  size              = 10
  tags              = { Name = "ledger" }
}

resource "aws_ebs_volume" "scratch" {
  availability_zone = "us-west-2a"
  size              = 10
  tags              = { Name = "scratch" }
}

resource "aws_iam_role" "app" {
  name               = "app"
  assume_role_policy = local.trust
}

resource "aws_iam_policy" "p" {
  for_each = toset(["one", "two"])
  name     = each.key
  policy   = local.read
}

resource "aws_iam_role_policy_attachment" "p" {
  for_each   = toset(["one", "two"])
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.p[each.key].arn
}

resource "aws_vpc" "edge" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_security_group" "edge" {
  name   = "edge"
  vpc_id = aws_vpc.edge.id
}

resource "aws_security_group_rule" "out" {
  security_group_id = aws_security_group.edge.id
  type              = "egress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = ["10.0.0.0/8"]
}

resource "aws_sqs_queue" "old" {
  name = "orders"
}

resource "aws_cloudwatch_log_group" "west" {
  name = "/app/regional"
}

resource "aws_dynamodb_table" "old" {
  name         = "sessions"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}
