resource "google_pubsub_topic" "orders" {
  name = "orders"
}

resource "google_pubsub_topic_iam_member" "publisher" {
  topic  = google_pubsub_topic.orders.name
  role   = "roles/pubsub.publisher"
  member = "group:shop@example.com"
}

resource "google_pubsub_topic" "elsewhere" {
  project = "other-project"
  name    = "audit"
}

resource "google_pubsub_topic" "team" {
  count = 2
  name  = ["green", "blue"][count.index]
}

resource "google_compute_network" "twice" {
  count = 2
  name  = "shared"
}

resource "google_compute_address" "regional" {
  for_each = toset(["europe-west1", "us-east1"])
  name     = "ingress"
  region   = each.key
}

resource "google_kms_crypto_key" "data" {
  name     = "data"
  key_ring = "projects/example-project/locations/global/keyRings/main"
  purpose  = "MAC"
  version_template {
    algorithm = "HMAC_SHA256"
  }
}

resource "google_storage_bucket_iam_binding" "readers" {
  bucket  = "example-assets"
  role    = "roles/storage.objectViewer"
  members = ["group:staff@example.com"]
}

resource "google_storage_bucket_iam_member" "cdn" {
  bucket = "example-assets"
  role   = "roles/storage.objectViewer"
  member = "user:cdn@example.com"
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
}

resource "kubernetes_config_map_v1" "per_namespace" {
  for_each = toset(["shop", "mail"])
  metadata {
    name      = "settings"
    namespace = each.key
  }
}
