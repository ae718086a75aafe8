resource "aws_ecr_repository" "images" {
  name = "images"
}

resource "aws_sns_topic" "tenant" {
  count = 7
  name  = "tenant-${count.index}"
}
