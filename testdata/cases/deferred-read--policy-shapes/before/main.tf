provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
}

resource "aws_sqs_queue" "jobs" {
  name = "jobs"
  tags = { team = "a" }
}

data "aws_iam_policy_document" "base" {
  statement {
    sid       = "Base"
    actions   = ["logs:PutLogEvents"]
    resources = ["*"]
  }
}

data "aws_iam_policy_document" "each" {
  for_each = { same = "s3.amazonaws.com", edited = "s3.amazonaws.com" }
  statement {
    sid       = "Send"
    actions   = ["sqs:SendMessage", "sqs:GetQueueUrl"]
    resources = [aws_sqs_queue.jobs.arn, "${aws_sqs_queue.jobs.arn}-&{aws:username}"]
    condition {
      test     = "StringEquals"
      variable = "aws:CalledVia"
      values   = [each.value]
    }
  }
}

resource "aws_iam_policy" "each" {
  for_each = toset(["same", "edited"])
  name     = each.key
  policy   = data.aws_iam_policy_document.each[each.key].json
}

data "aws_iam_policy_document" "merged" {
  source_policy_documents = [data.aws_iam_policy_document.base.json]
  statement {
    actions   = ["sqs:SendMessage"]
    resources = [aws_sqs_queue.jobs.arn]
  }
}

resource "aws_iam_policy" "source_edited" {
  name   = "source-edited"
  policy = data.aws_iam_policy_document.merged.json
}

data "aws_iam_policy_document" "queue" {
  source_policy_documents = [jsonencode({ Statement = [{ Sid = "Owner", Effect = "Allow", Action = "sqs:*", Principal = { AWS = "123456789012" }, Resource = "*" }] })]
  statement {
    effect    = "Deny"
    actions   = ["sqs:*"]
    resources = [aws_sqs_queue.jobs.arn]
    principals {
      type        = "*"
      identifiers = ["*"]
    }
    condition {
      test     = "Bool"
      variable = "aws:SecureTransport"
      values   = ["false"]
    }
  }
}

module "attach" {
  source = "./attach"
  policy = data.aws_iam_policy_document.queue.json
}

resource "aws_ssm_parameter" "newly_rewritten" {
  name           = "/newly-rewritten"
  type           = "String"
  insecure_value = data.aws_iam_policy_document.queue.json
}
