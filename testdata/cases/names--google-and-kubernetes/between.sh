# A written state stands in for an earlier apply: there is no emulator for these providers.
cat >terraform.tfstate <<'JSON'
{
  "version": 4,
  "terraform_version": "1.15.5",
  "serial": 1,
  "lineage": "00000000-0000-0000-0000-000000000001",
  "outputs": {},
  "resources": [
    {"mode": "managed", "type": "google_pubsub_topic", "name": "main", "provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [{"schema_version": 0, "attributes": {"id": "projects/example-project/topics/orders", "name": "orders", "project": "example-project", "deletion_policy": "DELETE", "labels": {}, "terraform_labels": {}, "effective_labels": {}}}]},
    {"mode": "managed", "type": "google_pubsub_topic", "name": "audit", "provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [{"schema_version": 0, "attributes": {"id": "projects/example-project/topics/audit", "name": "audit", "project": "example-project", "deletion_policy": "DELETE", "labels": {}, "terraform_labels": {}, "effective_labels": {}}}]},
    {"mode": "managed", "type": "google_pubsub_topic", "name": "team", "provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [{"index_key": 0, "schema_version": 0, "attributes": {"id": "projects/example-project/topics/red", "name": "red", "project": "example-project", "deletion_policy": "DELETE", "labels": {}, "terraform_labels": {}, "effective_labels": {}}}, {"index_key": 1, "schema_version": 0, "attributes": {"id": "projects/example-project/topics/green", "name": "green", "project": "example-project", "deletion_policy": "DELETE", "labels": {}, "terraform_labels": {}, "effective_labels": {}}}, {"index_key": 2, "schema_version": 0, "attributes": {"id": "projects/example-project/topics/blue", "name": "blue", "project": "example-project", "deletion_policy": "DELETE", "labels": {}, "terraform_labels": {}, "effective_labels": {}}}]},
    {"mode": "managed", "type": "google_pubsub_topic_iam_member", "name": "main", "provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [{"schema_version": 0, "attributes": {"id": "projects/example-project/topics/orders/roles/pubsub.publisher/group:shop@example.com", "project": "example-project", "topic": "projects/example-project/topics/orders", "role": "roles/pubsub.publisher", "member": "group:shop@example.com", "condition": []}}]},
    {"mode": "managed", "type": "google_kms_crypto_key", "name": "data", "provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [{"schema_version": 1, "attributes": {"id": "projects/example-project/locations/global/keyRings/main/cryptoKeys/data", "name": "data", "key_ring": "projects/example-project/locations/global/keyRings/main", "purpose": "ENCRYPT_DECRYPT", "labels": {}, "terraform_labels": {}, "effective_labels": {}}}]},
    {"mode": "managed", "type": "google_storage_bucket_iam_member", "name": "cdn", "provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [{"schema_version": 0, "attributes": {"id": "b/example-assets/roles/storage.objectViewer/user:cdn@example.com", "bucket": "b/example-assets", "role": "roles/storage.objectViewer", "member": "user:cdn@example.com", "condition": []}}]},
    {"mode": "managed", "type": "kubernetes_namespace", "name": "shop", "provider": "provider[\"registry.terraform.io/hashicorp/kubernetes\"]", "instances": [{"schema_version": 0, "attributes": {"id": "shop", "metadata": [{"name": "shop"}]}}]}
  ]
}
JSON
