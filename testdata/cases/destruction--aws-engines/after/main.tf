resource "aws_db_instance" "mysql" {
  identifier          = "mysql"
  engine              = "mysql"
  engine_version      = "8.4.3"
  instance_class      = "db.t3.micro"
  allocated_storage   = 20
  username            = "app"
  skip_final_snapshot = true
}

resource "aws_db_instance" "postgres" {
  identifier          = "postgres"
  engine              = "postgres"
  engine_version      = "16.10"
  instance_class      = "db.t3.micro"
  allocated_storage   = 20
  username            = "app"
  skip_final_snapshot = true
}

resource "aws_db_instance" "blue_green" {
  identifier              = "blue-green"
  engine                  = "mysql"
  engine_version          = "8.4.3"
  backup_retention_period = 1
  instance_class          = "db.t3.micro"
  allocated_storage       = 20
  username                = "app"
  skip_final_snapshot     = true
  blue_green_update {
    enabled = true
  }
}

resource "aws_docdb_cluster" "catalog" {
  cluster_identifier = "catalog"
  engine_version     = "5.0.0"
}

resource "aws_eks_cluster" "skipping" {
  name     = "skipping"
  version  = "1.32"
  role_arn = "arn:aws:iam::123456789012:role/eks"
  vpc_config {
    subnet_ids = ["subnet-1", "subnet-2"]
  }
}

resource "aws_eks_cluster" "stepping" {
  name     = "stepping"
  version  = "1.31"
  role_arn = "arn:aws:iam::123456789012:role/eks"
  vpc_config {
    subnet_ids = ["subnet-1", "subnet-2"]
  }
}

resource "aws_memorydb_cluster" "sessions" {
  name              = "sessions"
  acl_name          = "open-access"
  node_type         = "db.t4g.small"
  engine_version    = "7.0"
  subnet_group_name = "default"
}
