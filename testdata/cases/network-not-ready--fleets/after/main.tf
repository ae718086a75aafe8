module "network" { source = "./network" }

module "fleet" {
  for_each   = toset(["blue", "green"])
  source     = "./fleet"
  subnet_ids = module.network.subnet_ids
}

module "ordered" {
  source     = "./fleet"
  subnet_ids = module.network.subnet_ids
  depends_on = [module.network]
}

resource "aws_launch_template" "scripted" {
  image_id  = "ami-12345678"
  user_data = base64encode("#!/bin/sh\ndnf install -y nginx\n")
}

resource "aws_launch_template" "baked" { image_id = "ami-12345678" }

resource "aws_autoscaling_group" "scripted" {
  min_size            = 1
  max_size            = 2
  vpc_zone_identifier = module.network.subnet_ids
  launch_template { id = aws_launch_template.scripted.id }
}

resource "aws_autoscaling_group" "baked" {
  min_size            = 1
  max_size            = 2
  vpc_zone_identifier = module.network.subnet_ids
  launch_template { id = aws_launch_template.baked.id }
}

resource "aws_eks_node_group" "workers" {
  cluster_name  = "main"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = module.network.subnet_ids
  scaling_config {
    min_size     = 1
    max_size     = 3
    desired_size = 1
  }
}

resource "aws_vpc" "plain" { cidr_block = "10.31.0.0/16" }
resource "aws_internet_gateway" "plain" { vpc_id = aws_vpc.plain.id }

resource "aws_route" "main" {
  route_table_id         = aws_vpc.plain.main_route_table_id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.plain.id
}

resource "aws_subnet" "plain" {
  for_each   = { open = "10.31.0.0/24", closed = "10.31.1.0/24" }
  vpc_id     = aws_vpc.plain.id
  cidr_block = each.value
}

resource "aws_route_table" "closed" { vpc_id = aws_vpc.plain.id }

resource "aws_route_table_association" "closed" {
  subnet_id      = aws_subnet.plain["closed"].id
  route_table_id = aws_route_table.closed.id
}

resource "aws_security_group" "open" { vpc_id = aws_vpc.plain.id }

resource "aws_vpc_security_group_egress_rule" "all" {
  security_group_id = aws_security_group.open.id
  ip_protocol       = "-1"
  cidr_ipv4         = "0.0.0.0/0"
}

resource "aws_vpc_security_group_egress_rule" "database" {
  security_group_id = aws_security_group.open.id
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_ipv4         = "10.0.0.0/8"
}

resource "aws_instance" "main_table" {
  ami           = "ami-12345678"
  instance_type = "t3.micro"
  user_data     = "#!/bin/sh\ndnf install -y nginx\n"
  subnet_id     = aws_subnet.plain["open"].id
}

resource "aws_instance" "isolated" {
  ami           = "ami-12345678"
  instance_type = "t3.micro"
  user_data     = "#!/bin/sh\ndnf install -y nginx\n"
  subnet_id     = aws_subnet.plain["closed"].id
}

resource "aws_instance" "waits_for_enough" {
  ami                    = "ami-12345678"
  instance_type          = "t3.micro"
  user_data              = "#!/bin/sh\ndnf install -y nginx\n"
  subnet_id              = aws_subnet.plain["open"].id
  vpc_security_group_ids = [aws_security_group.open.id]
  depends_on             = [aws_route.main, aws_vpc_security_group_egress_rule.all]
}

resource "aws_instance" "router" {
  ami           = "ami-12345678"
  instance_type = "t3.micro"
  user_data     = "#!/bin/sh\ndnf install -y nginx\n"
  subnet_id     = aws_subnet.routed.id
}

resource "aws_subnet" "routed" {
  vpc_id     = aws_vpc.plain.id
  cidr_block = "10.31.2.0/24"
}

resource "aws_route_table" "routed" {
  vpc_id = aws_vpc.plain.id
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = aws_instance.router.primary_network_interface_id
  }
}

resource "aws_route_table_association" "routed" {
  subnet_id      = aws_subnet.routed.id
  route_table_id = aws_route_table.routed.id
}
