resource "aws_efs_file_system" "shared" {
  creation_token = "shared-encrypted"
  encrypted      = true
}

resource "aws_iam_user" "reports" {
  name = "reports"
}

resource "aws_iam_user_policy" "first" {
  name   = "first"
  user   = aws_iam_user.reports.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = [for n in range(30) : format("arn:aws:s3:::example-tenant-%04d/*", n)] }] })
}

resource "aws_iam_user_policy" "second" {
  name   = "second"
  user   = aws_iam_user.reports.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = [for n in range(30) : format("arn:aws:s3:::example-tenant-%04d/*", n)] }] })
}

resource "aws_iam_user" "backups" {
  name = "backups"
}

resource "aws_iam_user_policy" "alone" {
  name   = "alone"
  user   = aws_iam_user.backups.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = [for n in range(30) : format("arn:aws:s3:::example-tenant-%04d/*", n)] }] })
}

resource "aws_iam_user" "exports" {
  name = "exports"
}

resource "aws_iam_user_policy" "pair" {
  count  = 2
  name   = "part-${count.index}"
  user   = aws_iam_user.exports.id
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = [for n in range(30) : format("arn:aws:s3:::example-tenant-%04d/*", n)] }] })
}

resource "aws_ssm_parameter" "standard" {
  name           = "/standard"
  type           = "String"
  tier           = "Standard"
  insecure_value = format("%04100d", 1)
}

resource "aws_ssm_parameter" "advanced" {
  name           = "/advanced"
  type           = "String"
  tier           = "Advanced"
  insecure_value = format("%04100d", 1)
}

module "clashing" {
  source  = "./network"
  public  = ["10.0.0.0/20", "10.0.16.0/20"]
  private = ["10.0.17.0/24", "10.0.32.0/24"]
}

module "sound" {
  source  = "./network"
  public  = ["10.0.0.0/20", "10.0.16.0/20"]
  private = ["10.0.32.0/24"]
}

resource "aws_vpc" "stage" {
  for_each   = toset(["blue", "green"])
  cidr_block = "10.9.0.0/16"
}

resource "aws_subnet" "stage" {
  for_each   = aws_vpc.stage
  vpc_id     = each.value.id
  cidr_block = "10.9.0.0/24"
}
