# Another team owns the network.
python3 - <<'PY'
import boto3
ec2 = boto3.client("ec2", region_name="us-west-2")
vpc = ec2.create_vpc(CidrBlock="10.20.0.0/16")["Vpc"]["VpcId"]
ec2.create_tags(Resources=[vpc], Tags=[{"Key": "Name", "Value": "shared"}])
ec2.associate_vpc_cidr_block(VpcId=vpc, CidrBlock="100.64.0.0/16")
ec2.create_subnet(VpcId=vpc, CidrBlock="10.20.0.0/20")
PY
