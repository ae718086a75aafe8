locals {
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
  read = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::example-reports/*" }]
  })
}

resource "aws_vpc" "main" { cidr_block = "10.9.0.0/16" }
resource "aws_s3_bucket" "reports" { bucket = "example-reports" }
resource "aws_ecs_cluster" "main" { name = "main" }
resource "aws_sns_topic" "alerts" { name = "alerts" }
resource "aws_internet_gateway" "main" { vpc_id = aws_vpc.main.id }
resource "aws_route_table" "main" { vpc_id = aws_vpc.main.id }

resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.9.0.0/24"
}

resource "aws_iam_policy" "read" {
  name   = "read-reports"
  policy = local.read
}

resource "aws_ecs_task_definition" "web" {
  family                = "web"
  container_definitions = jsonencode([{ name = "web", image = "example/web:1.4.0", memory = 128, essential = true }])
}

resource "aws_iam_role" "worker" {
  name               = "worker"
  assume_role_policy = local.trust
}

resource "aws_iam_role_policy_attachment" "worker" {
  role       = aws_iam_role.worker.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_security_group" "app" {
  name_prefix = "app-"
  description = "App servers"
  vpc_id      = aws_vpc.main.id
  lifecycle { create_before_destroy = true }
}

resource "aws_network_interface" "app" {
  subnet_id       = aws_subnet.app.id
  security_groups = [aws_security_group.app.id]
}

resource "aws_security_group" "db" {
  name   = "db"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group_rule" "db" {
  type              = "ingress"
  security_group_id = aws_security_group.db.id
  protocol          = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_blocks       = ["10.9.0.0/24"]
}

resource "terraform_data" "release" { triggers_replace = "1.4.0" }

resource "random_password" "api" {
  length  = 24
  keepers = { release = "1.4.0" }
}

resource "aws_ssm_parameter" "api_key" {
  name  = "/api/key"
  type  = "SecureString"
  value = random_password.api.result
}
