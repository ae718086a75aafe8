provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
  max_retries             = 1
}
provider "aws" {
  alias                   = "stamped"
  skip_metadata_api_check = true
  default_tags { tags = { Team = "a", At = timestamp() } }
}
provider "aws" {
  alias                   = "dropped"
  skip_metadata_api_check = true
  default_tags { tags = merge({ Team = "a" }) }
}
resource "aws_cloudwatch_log_group" "default_tags" {
  provider = aws.stamped
  name     = "dt"
}
resource "aws_cloudwatch_log_group" "tag_dropped" {
  provider = aws.dropped
  name     = "td"
}
resource "aws_launch_template" "dynamic" {
  name = "dynamic"
  dynamic "tag_specifications" {
    for_each = ["instance"]
    content {
      resource_type = tag_specifications.value
      tags          = { At = timestamp() }
    }
  }
}
resource "aws_ssm_parameter" "image" {
  name  = "/images/base/latest"
  type  = "String"
  value = jsonencode({ image_id = "ami-11111111" })
  lifecycle { ignore_changes = all }
}
data "aws_ssm_parameter" "image" { name = aws_ssm_parameter.image.name }
resource "aws_instance" "decoded" {
  ami           = jsondecode(data.aws_ssm_parameter.image.insecure_value).image_id
  instance_type = "t3.micro"
}
resource "aws_instance" "resolved" {
  ami           = "resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
  instance_type = "t3.micro"
}
resource "aws_ami" "first" {
  name             = "base-2026-01"
  root_device_name = "/dev/sda1"
  lifecycle { ignore_changes = all }
}
data "aws_ami" "base" {
  most_recent = true
  owners      = ["self"]
  depends_on  = [aws_ami.first]
}
resource "aws_cloudwatch_log_group" "named_after" { name = "/hosts/${data.aws_ami.base.id}" }
resource "aws_cloudwatch_log_group" "renamed" { name = "/new/${data.aws_ami.base.owner_id}" }
resource "aws_kms_key" "k" {}
module "encrypted" {
  source   = "./encrypted"
  settings = { alarm = true, kms_key_arn = aws_kms_key.k.arn }
}
resource "aws_launch_template" "encoded" {
  name      = "encoded"
  user_data = base64encode("#!/bin/sh\necho $${var.cluster}\n")
}
resource "aws_launch_template" "zipped" {
  name      = "zipped"
  user_data = base64gzip("#!/bin/sh\necho $${local.cluster}\n")
}
resource "aws_launch_template" "shell" {
  name      = "shell"
  user_data = base64encode("#!/bin/sh\necho $${cluster} $${X:-var.y} $${f%var.log}\n")
}
resource "terraform_data" "call" { input = "a=$${jsonencode(var.list)}" }
resource "terraform_data" "directive" { input = "%%{ for host in var.hosts }$${host}%%{ endfor }" }
resource "terraform_data" "javascript" { input = "`$${JSON.stringify(data.items)} $${a.local.b} $${f(module.id)}` %%{host} %%{IP:client}" }
resource "terraform_data" "code" { input = { "main.tf" = "name = \"$${var.name}\"" } }
resource "aws_iam_policy" "bare" {
  name   = "bare"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "arn:aws:s3:::$${bucket_name}/*" }] })
}
resource "aws_iam_policy" "own" {
  name   = "own"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "arn:aws:s3:::b/$${aws:username}/$${*}/$${www.amazon.com:user_id}" }] })
}
resource "aws_ssm_parameter" "stored" {
  name           = "stored"
  type           = "String"
  insecure_value = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:*", Resource = "arn:aws:s3:::$${tenant}/*" }] })
}
resource "local_file" "mode" {
  filename        = "mode.txt"
  content         = "a"
  file_permission = "644"
}
resource "local_file" "other_mode" {
  filename        = "other.txt"
  content         = "a"
  file_permission = "640"
}
resource "aws_cloudwatch_event_rule" "rate" {
  name                = "rate"
  schedule_expression = "rate(1 hour)"
}
resource "aws_cloudwatch_event_rule" "slower" {
  name                = "slower"
  schedule_expression = "rate(1 day)"
}
