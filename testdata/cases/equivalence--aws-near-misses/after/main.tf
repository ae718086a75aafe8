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
  content = "# Never delete\n- logs: all\n- cache: all\n"
}

resource "aws_s3_object" "json_becomes_yaml" {
  bucket  = aws_s3_bucket.files.id
  key     = "app.json"
  content = yamlencode({ a = 1, b = 2 })
}

resource "aws_s3_object" "anchors_expanded" {
  bucket  = aws_s3_bucket.files.id
  key     = "ci.yml"
  content = yamlencode({ base = { image = "web" }, job = { image = "web" } })
}

resource "aws_s3_object" "switch_key_quoted" {
  bucket  = aws_s3_bucket.files.id
  key     = "flow.yml"
  content = yamlencode({ on = "push", name = "ci" })
}

resource "aws_ssm_parameter" "duplicate_key" {
  name           = "/duplicate_key"
  type           = "String"
  insecure_value = "{\"admin\":true,\"admin\":false}"
}

resource "aws_ssm_parameter" "float_version" {
  name           = "/float_version"
  type           = "String"
  insecure_value = "{\"version\":1.1}"
}

resource "aws_ssm_parameter" "yaml_settings" {
  name           = "/yaml_settings"
  type           = "String"
  insecure_value = yamlencode({ pool = 5, hosts = ["a", "b"] })
}

resource "aws_ssm_parameter" "python_body" {
  name           = "/python_body"
  type           = "String"
  insecure_value = "if ready:\n  stop() start()\n"
}

resource "aws_ssm_parameter" "duration_text" {
  name           = "/duration_text"
  type           = "String"
  insecure_value = "1m"
}

resource "aws_ecs_task_definition" "bridge_host_port" {
  family                = "bridge_host_port"
  network_mode          = "bridge"
  container_definitions = jsonencode([{ name = "web", image = "web:1", memory = 64, portMappings = [{ containerPort = 80, hostPort = 80 }] }])
}

resource "aws_ecs_task_definition" "mount_default" {
  family                = "mount_default"
  network_mode          = "bridge"
  container_definitions = jsonencode([{ name = "web", image = "web:1", memory = 64, volumesFrom = [{ sourceContainer = "data", readOnly = false }], interactive = false }])
}

resource "aws_ecs_task_definition" "not_essential" {
  family                = "not_essential"
  network_mode          = "bridge"
  container_definitions = jsonencode([{ name = "web", image = "web:1", memory = 64, essential = false }])
}

resource "aws_route53_zone" "main" {
  name = "example.com"
}

resource "aws_route53_record" "service" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "service.example.com"
  type    = "SRV"
  ttl     = 60
  records = ["1 5 443 B.example.net.", "1 5 443 c.example.net."]
}

resource "aws_route53_record" "six" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "six.example.com"
  type    = "AAAA"
  ttl     = 60
  records = ["2001:0DB8:0:0:0:0:0:1"]
}

resource "aws_route53_record" "priorities" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "priorities.example.com"
  type    = "MX"
  ttl     = 60
  records = ["20 a.example.net.", "10 b.example.net."]
}

resource "aws_cloudwatch_log_group" "timeout_tag" {
  name = "timeout-tag"
  tags = { timeout = "1m" }
}

resource "terraform_data" "port" {
  input = "8443"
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
  file   = "two/index.html"
}
