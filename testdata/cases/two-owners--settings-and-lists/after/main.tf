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

resource "aws_iam_role_policy_attachments_exclusive" "app" {
  role_name   = aws_iam_role.app.name
  policy_arns = [aws_iam_policy.this["listed"].arn]
}

resource "aws_network_acl_rule" "ssh" {
  network_acl_id = aws_network_acl.inline.id
  rule_number    = 200
  rule_action    = "allow"
  protocol       = "tcp"
  from_port      = 22
  to_port        = 22
  cidr_block     = "10.0.0.0/8"
}

resource "aws_s3_bucket" "site" {
  bucket = "site-example"
}

resource "aws_s3_bucket_versioning" "by_id" {
  bucket = aws_s3_bucket.site.id
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_versioning" "by_name" {
  bucket = aws_s3_bucket.site.bucket
  versioning_configuration {
    status = "Suspended"
  }
}

resource "aws_sqs_queue" "jobs" {
  count = 2
  name  = "jobs-${count.index}"
}

resource "aws_sqs_queue_policy" "each" {
  count     = 2
  queue_url = aws_sqs_queue.jobs[count.index].id
  policy    = local.read
}

resource "aws_sqs_queue" "mail" {
  name = "mail"
}

resource "aws_sqs_queue_policy" "sender" {
  for_each  = toset(["sns", "events"])
  queue_url = aws_sqs_queue.mail.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sqs:SendMessage", Principal = { Service = "${each.key}.amazonaws.com" }, Resource = aws_sqs_queue.mail.arn }]
  })
}
