provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "terraform_data" "schema" {
  triggers_replace = 1
}

output "schema" {
  value = terraform_data.schema.id
}

module "needless" {
  source     = "./named"
  depends_on = [terraform_data.schema]
}

module "real" {
  source     = "./suffixed"
  suffix     = terraform_data.schema.id
  depends_on = [aws_vpc.main]
}
