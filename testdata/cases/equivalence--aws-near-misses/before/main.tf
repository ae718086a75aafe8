provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
}

resource "aws_s3_bucket" "files" {
  bucket = "files-example"
}

resource "aws_s3_object" "markdown_heading" {
  bucket  = aws_s3_bucket.files.id
  key     = "notes.md"
  content = "# Safe to delete\n- logs: all\n- cache: all\n"
}

resource "aws_s3_object" "json_becomes_yaml" {
  bucket  = aws_s3_bucket.files.id
  key     = "app.json"
  content = jsonencode({ a = 1, b = 2 })
}

resource "aws_s3_object" "anchors_expanded" {
  bucket  = aws_s3_bucket.files.id
  key     = "ci.yml"
  content = "base: &b {image: web}\njob: *b\n"
}

resource "aws_s3_object" "switch_key_quoted" {
  bucket  = aws_s3_bucket.files.id
  key     = "flow.yml"
  content = "on: push\nname: ci\n"
}

resource "aws_ssm_parameter" "duplicate_key" {
  name           = "/duplicate_key"
  type           = "String"
  insecure_value = "{\"admin\":false,\"admin\":true}"
}

resource "aws_ssm_parameter" "float_version" {
  name           = "/float_version"
  type           = "String"
  insecure_value = "{\"version\":1.10}"
}

resource "aws_ssm_parameter" "yaml_settings" {
  name           = "/yaml_settings"
  type           = "String"
  insecure_value = "# tuning\npool: 5\nhosts: [a, b]\n"
}

resource "aws_ssm_parameter" "python_body" {
  name           = "/python_body"
  type           = "String"
  insecure_value = "if ready:\n  stop()\n  start()\n"
}

resource "aws_ssm_parameter" "duration_text" {
  name           = "/duration_text"
  type           = "String"
  insecure_value = "60s"
}

resource "aws_ecs_task_definition" "bridge_host_port" {
  family                = "bridge_host_port"
  network_mode          = "bridge"
  container_definitions = jsonencode([{ name = "web", image = "web:1", memory = 64, portMappings = [{ containerPort = 80 }] }])
}

resource "aws_ecs_task_definition" "mount_default" {
  family                = "mount_default"
  network_mode          = "bridge"
  container_definitions = jsonencode([{ name = "web", image = "web:1", memory = 64, volumesFrom = [{ sourceContainer = "data" }] }])
}

resource "aws_ecs_task_definition" "not_essential" {
  family                = "not_essential"
  network_mode          = "bridge"
  container_definitions = jsonencode([{ name = "web", image = "web:1", memory = 64, cpu = 0 }])
}

resource "aws_route53_zone" "main" {
  name = "example.com"
}

resource "aws_route53_record" "service" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "service.example.com"
  type    = "SRV"
  ttl     = 60
  records = ["1 5 443 b.example.net", "1 5 443 C.example.net"]
}

resource "aws_route53_record" "six" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "six.example.com"
  type    = "AAAA"
  ttl     = 60
  records = ["2001:db8::1"]
}

resource "aws_route53_record" "priorities" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "priorities.example.com"
  type    = "MX"
  ttl     = 60
  records = ["10 a.example.net", "20 b.example.net"]
}

resource "aws_cloudwatch_log_group" "timeout_tag" {
  name = "timeout-tag"
  tags = { timeout = "60s" }
}

resource "terraform_data" "port" {
  input = "443"
}

resource "aws_security_group" "dynamic_rules" {
  name = "dynamic-rules"
  dynamic "ingress" {
    for_each = [terraform_data.port.output]
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = ["10.0.0.0/8"]
    }
  }
}

module "page" {
  source = "./page"
  bucket = aws_s3_bucket.files.id
  file   = "one/index.html"
}
