resource "aws_vpc" "main" { cidr_block = "10.33.0.0/16" }

resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.33.0.0/24"
}

resource "aws_ecr_repository" "web" {
  for_each = { web = "KMS", tools = "AES256" }
  name     = each.key
  encryption_configuration { encryption_type = each.value }
}

resource "aws_ecr_lifecycle_policy" "web" {
  for_each   = toset(["web", "tools"])
  repository = aws_ecr_repository.web[each.key].name
  policy = jsonencode({
    rules = [{ rulePriority = 1, action = { type = "expire" }, selection = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 30 } }]
  })
}

resource "aws_ecr_repository" "replica" {
  region = "eu-west-1"
  name   = "web"
}

resource "aws_ecr_lifecycle_policy" "replica" {
  region     = "eu-west-1"
  repository = aws_ecr_repository.replica.name
  policy     = aws_ecr_lifecycle_policy.web["tools"].policy
}

resource "aws_launch_configuration" "web" {
  name          = "web"
  image_id      = "ami-12c6146b"
  instance_type = "t3.small"
}

resource "aws_autoscaling_group" "web" {
  name                      = "web"
  min_size                  = 0
  max_size                  = 0
  wait_for_capacity_timeout = "0"
  launch_configuration      = aws_launch_configuration.web.name
  vpc_zone_identifier       = [aws_subnet.app.id]
}

resource "aws_security_group" "kept" {
  name   = "kept"
  vpc_id = aws_vpc.main.id
}

resource "aws_network_interface" "listed" {
  subnet_id       = aws_subnet.app.id
  security_groups = [aws_security_group.kept.id]
}

resource "aws_security_group" "attached" {
  name        = "attached"
  description = "t3.small"
  vpc_id      = aws_vpc.main.id
}

resource "aws_network_interface" "echo" { subnet_id = aws_subnet.app.id }

resource "aws_network_interface_sg_attachment" "echo" {
  network_interface_id = aws_network_interface.echo.id
  security_group_id    = aws_security_group.attached.id
}
