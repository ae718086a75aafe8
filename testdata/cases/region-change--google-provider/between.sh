# A written state stands in for an earlier apply.
cat >terraform.tfstate <<'JSON'
{
 "version": 4,
 "terraform_version": "1.5.0",
 "serial": 1,
 "lineage": "00000000-0000-0000-0000-000000000001",
 "outputs": {},
 "resources": [
  {
   "mode": "managed",
   "type": "google_compute_router",
   "name": "main",
   "provider": "provider[\"registry.terraform.io/hashicorp/google\"]",
   "instances": [
    {
     "schema_version": 0,
     "attributes": {
      "bgp": [],
      "deletion_policy": "DELETE",
      "md5_authentication_keys": [],
      "name": "main",
      "network": "main",
      "params": [],
      "project": "example-project",
      "id": "projects/example-project/regions/europe-west1/routers/main",
      "region": "europe-west1"
     }
    }
   ]
  },
  {
   "mode": "managed",
   "type": "google_compute_subnetwork",
   "name": "app",
   "provider": "provider[\"registry.terraform.io/hashicorp/google\"]",
   "instances": [
    {
     "schema_version": 0,
     "attributes": {
      "deletion_policy": "DELETE",
      "ip_cidr_range": "10.0.0.0/20",
      "log_config": [],
      "name": "app",
      "network": "main",
      "params": [],
      "project": "example-project",
      "id": "projects/example-project/regions/europe-west1/subnetworks/app",
      "region": "europe-west1"
     }
    }
   ]
  }
 ]
}
JSON
