# Change: an alarm is deleted.
# Change: a role is deleted with its attachment; the policy stays with another role.
# Change: an unused security group is deleted with its rule.
# Change: a bucket loses its CORS rules.

# Change: the last of three subnets goes, with its association.
resource "aws_subnet" "app" {
  count      = 2
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}

resource "aws_route_table_association" "app" {
  count          = 2
  subnet_id      = aws_subnet.app[count.index].id
  route_table_id = aws_route_table.private.id
}

# Change: one for_each key is dropped.
resource "aws_route53_record" "site" {
  for_each = toset(["www", "shop"])
  zone_id  = aws_route53_zone.main.zone_id
  name     = "${each.key}.example.com"
  type     = "A"
  ttl      = 300
  records  = ["192.0.2.10"]
}
