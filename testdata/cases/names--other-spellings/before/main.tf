locals {
  trust = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
  read  = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}
resource "terraform_data" "release" {
  input = 1
}

resource "aws_route53_zone" "main" {
  name = "example.test"
}

resource "aws_route53_record" "www" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "www"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "v4" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "api"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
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

resource "aws_instance" "vm" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "bastion" }
}

resource "aws_ebs_volume" "disk" {
  availability_zone = "us-west-2a"
  size              = 10
  tags              = { Name = "data" }
}

resource "aws_ebs_volume" "cache_a" {
  availability_zone = "us-west-2a"
  size              = 5
  tags              = { Name = "cache" }
}

resource "aws_security_group" "app" {
  name = "app"
}

resource "aws_security_group_rule" "peers" {
  type              = "ingress"
  protocol          = "tcp"
  self              = true
  security_group_id = aws_security_group.app.id
  from_port         = 7946
  to_port           = 7946
}

resource "aws_ses_domain_identity" "mail" {
  domain = "example.test"
}

resource "aws_iam_policy" "reports" {
  name        = "reports"
  description = "Reports"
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
  path               = "/"
  assume_role_policy = local.trust
}

resource "aws_iam_role_policy_attachments_exclusive" "worker" {
  role_name   = aws_iam_role.worker.name
  policy_arns = [aws_iam_policy.jobs.arn]
}
