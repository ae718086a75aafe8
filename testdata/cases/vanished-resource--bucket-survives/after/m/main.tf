variable "n" {}
resource "aws_ecs_cluster" "t" {
  name = var.n
}
resource "aws_cloudwatch_log_group" "l" {
  name = var.n
}
