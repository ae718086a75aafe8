module "service" { source = "./service" }

resource "aws_lb_listener_rule" "shop" {
  listener_arn = "arn:aws:elasticloadbalancing:us-west-2:123456789012:listener/app/front/0123456789abcdef/0123456789abcdef"
  condition {
    path_pattern { values = ["/shop/*"] }
  }
  action {
    type             = "forward"
    target_group_arn = module.service.target_group_arn
  }
}

module "site" {
  for_each = { docs = "public-read", drafts = "private", www = "public-read" }
  source   = "./site"
  name     = each.key
  acl      = each.value
}

resource "aws_s3_bucket" "inbox" { bucket = "example-inbox" }
resource "aws_sqs_queue" "inbox" { name = "inbox" }

resource "aws_sqs_queue_policy" "inbox" {
  queue_url = aws_sqs_queue.inbox.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "s3.amazonaws.com" }, Action = "sqs:SendMessage", Resource = aws_sqs_queue.inbox.arn }]
  })
}

resource "aws_s3_bucket_notification" "inbox" {
  bucket = aws_s3_bucket.inbox.id
  queue {
    queue_arn = aws_sqs_queue.inbox.arn
    events    = ["s3:ObjectCreated:*"]
  }
}

resource "aws_s3_bucket" "shared" {
  for_each = toset(["open", "team"])
  bucket   = "example-${each.key}"
}

resource "aws_s3_bucket_public_access_block" "shared" {
  for_each            = aws_s3_bucket.shared
  bucket              = aws_s3_bucket.shared[each.key].id
  block_public_policy = false
}

resource "aws_s3_bucket_policy" "open" {
  bucket = aws_s3_bucket.shared["open"].id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = "*", Action = "s3:GetObject", Resource = "${aws_s3_bucket.shared["open"].arn}/*" }]
  })
}

data "aws_iam_policy_document" "team" {
  statement {
    actions   = ["s3:GetObject"]
    resources = ["${aws_s3_bucket.shared["team"].arn}/*"]
    principals {
      type        = "AWS"
      identifiers = ["arn:aws:iam::123456789012:root"]
    }
  }
}

resource "aws_s3_bucket_policy" "team" {
  bucket = aws_s3_bucket.shared["team"].id
  policy = data.aws_iam_policy_document.team.json
}

resource "aws_vpc" "main" { cidr_block = "10.32.0.0/16" }
resource "aws_internet_gateway" "main" { vpc_id = aws_vpc.main.id }
resource "aws_eip" "nat" { domain = "vpc" }

resource "aws_subnet" "edge" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.32.0.0/24"
}

resource "aws_nat_gateway" "public" {
  allocation_id = aws_eip.nat.id
  subnet_id     = aws_subnet.edge.id
}

resource "aws_nat_gateway" "private" {
  connectivity_type = "private"
  subnet_id         = aws_subnet.edge.id
}

resource "aws_securityhub_account" "main" {}

resource "aws_securityhub_standards_subscription" "here" {
  standards_arn = "arn:aws:securityhub:us-west-2::standards/pci-dss/v/3.2.1"
}

resource "aws_securityhub_standards_subscription" "elsewhere" {
  region        = "eu-west-1"
  standards_arn = "arn:aws:securityhub:eu-west-1::standards/pci-dss/v/3.2.1"
}
