variable "override" { default = "{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"*\",\"Resource\":\"*\"}]}" }

resource "terraform_data" "release" { input = 2 }

data "aws_iam_policy_document" "read" {
  depends_on = [terraform_data.release]
  statement {
    actions   = ["s3:GetObject"]
    resources = ["*"]
  }
}

data "aws_iam_policy_document" "admin" {
  count = var.override == "" ? 0 : 1
  statement {
    actions   = ["*"]
    resources = ["*"]
  }
}

resource "aws_iam_policy" "plain" {
  name   = "plain"
  policy = data.aws_iam_policy_document.read.json
}

resource "aws_iam_policy" "overridden" {
  name   = "overridden"
  policy = compact([var.override, data.aws_iam_policy_document.read.json])[0]
}

resource "aws_iam_policy" "preceded" {
  name   = "preceded"
  policy = compact(concat(data.aws_iam_policy_document.admin[*].json, [data.aws_iam_policy_document.read.json]))[0]
}
