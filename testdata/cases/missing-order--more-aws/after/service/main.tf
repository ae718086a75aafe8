resource "aws_lb_target_group" "this" {
  port        = 8080
  protocol    = "HTTP"
  target_type = "ip"
  vpc_id      = "vpc-0123456789abcdef0"
}

resource "aws_ecs_service" "this" {
  name            = "shop"
  task_definition = "shop:1"
  load_balancer {
    target_group_arn = aws_lb_target_group.this.arn
    container_name   = "app"
    container_port   = 8080
  }
}

output "target_group_arn" { value = aws_lb_target_group.this.arn }
