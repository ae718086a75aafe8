variable "create" { default = true }
variable "large" { default = false }
variable "replicas" { default = 0 }

resource "terraform_data" "small" { count = var.create && !var.large ? 1 : 0 }
resource "terraform_data" "large" { count = var.create && var.large ? 1 : 0 }
resource "terraform_data" "near" { count = var.replicas }
resource "terraform_data" "far" { count = var.replicas }

resource "aws_sns_topic" "alerts" { count = var.replicas }
resource "aws_sns_topic_policy" "alerts" {
  count  = var.replicas
  arn    = aws_sns_topic.alerts[count.index].arn
  policy = "{}"
}

output "topic_arn" { value = try(aws_sns_topic_policy.alerts[0].arn, aws_sns_topic.alerts[0].arn, "") }
output "id" { value = try(terraform_data.small[0].id, terraform_data.large[0].id, "") }
output "replica_ids" { value = concat(terraform_data.near[*].id, terraform_data.far[*].id) }
