variable "subnet_ids" { type = list(string) }

resource "aws_launch_configuration" "this" {
  image_id      = "ami-12345678"
  instance_type = "t3.micro"
  user_data     = "#!/bin/sh\ndnf install -y nginx\n"
}

resource "aws_autoscaling_group" "this" {
  min_size             = 1
  max_size             = 2
  launch_configuration = aws_launch_configuration.this.name
  vpc_zone_identifier  = var.subnet_ids
}
