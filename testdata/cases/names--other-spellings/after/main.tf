locals {
  trust = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
  read  = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}
resource "terraform_data" "release" {
  input = 2
}

resource "aws_route53_zone" "main" {
  name = "example.test"
}

resource "aws_route53_record" "site" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "www.example.test"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "v6" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "api"
  type    = "AAAA"
  ttl     = 60
  records = ["2001:db8::1"]
}

resource "aws_route53_record" "rolled" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "rolled"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
  lifecycle {
    create_before_destroy = true
    replace_triggered_by  = [terraform_data.release]
  }
}

resource "aws_instance" "bastion" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "bastion" }
}

resource "aws_ebs_volume" "data" {
  availability_zone = "us-west-2a"
  size              = 20
  tags              = { Name = "data" }
}

resource "aws_ebs_volume" "cache_b" {
  availability_zone = "us-west-2b"
  size              = 5
  tags              = { Name = "cache" }
}

resource "aws_security_group" "app" {
  name = "app"
}

resource "aws_vpc_security_group_ingress_rule" "peers" {
  ip_protocol                  = "tcp"
  referenced_security_group_id = aws_security_group.app.id
  security_group_id            = aws_security_group.app.id
  from_port                    = 7946
  to_port                      = 7946
}

resource "aws_sesv2_email_identity" "mail" {
  email_identity = "example.test"
}

resource "aws_iam_policy" "reports" {
  name        = "reports"
  description = "Reads reports"
  policy      = local.read
}

resource "aws_iam_role" "reader" {
  name                = "reader"
  assume_role_policy  = local.trust
  managed_policy_arns = [aws_iam_policy.reports.arn]
}

resource "aws_iam_policy" "jobs" {
  name   = "jobs"
  policy = local.read
}

resource "aws_iam_role" "worker" {
  name               = "worker"
  path               = "/jobs/"
  assume_role_policy = local.trust
}

resource "aws_iam_role_policy_attachments_exclusive" "worker" {
  role_name   = aws_iam_role.worker.name
  policy_arns = [aws_iam_policy.jobs.arn]
}

resource "aws_route53_record" "mail" {
  count   = 2
  zone_id = aws_route53_zone.main.zone_id
  name    = "mail"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.${count.index}"]
}

resource "aws_route53_record" "validation" {
  count           = 2
  zone_id         = aws_route53_zone.main.zone_id
  name            = "_token"
  type            = "CNAME"
  ttl             = 60
  records         = ["_check.example.test."]
  allow_overwrite = true
}

resource "aws_kms_key" "main" {
  description = "main"
}

resource "aws_kms_key_policy" "by_key_id" {
  key_id = aws_kms_key.main.key_id
  policy = local.read
}

resource "aws_kms_key_policy" "by_id" {
  key_id = aws_kms_key.main.id
  policy = local.trust
}

resource "aws_ecr_repository" "app" {
  for_each = toset(["us-west-2", "eu-west-1"])
  name     = "app"
  region   = each.key
}

resource "aws_ecr_repository_policy" "by_id" {
  for_each   = aws_ecr_repository.app
  repository = each.value.id
  region     = each.key
  policy     = local.read
}

resource "aws_ecr_repository_policy" "by_name" {
  repository = aws_ecr_repository.app["us-west-2"].name
  policy     = local.trust
}

variable "log_group" { default = "/app" }
resource "aws_cloudwatch_log_group" "app" {
  name = var.log_group
}

resource "aws_cloudwatch_log_stream" "early" {
  name           = "early"
  log_group_name = var.log_group
}

resource "aws_cloudwatch_log_stream" "waits" {
  name           = "waits"
  log_group_name = var.log_group
  depends_on     = [aws_cloudwatch_log_group.app]
}

resource "aws_cloudwatch_log_stream" "abroad" {
  name           = "abroad"
  log_group_name = var.log_group
  region         = "eu-west-1"
}

resource "aws_iam_policy" "read_only" {
  name   = "ReadOnlyAccess"
  policy = local.read
}

resource "aws_iam_user_policy_attachment" "read_only" {
  user       = "auditor"
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
