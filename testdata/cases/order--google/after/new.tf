resource "google_project_service" "api" {
  for_each = toset(["compute.googleapis.com", "cloudkms.googleapis.com", "pubsub.googleapis.com"])
  project  = "example-project"
  service  = each.key
}

resource "google_kms_key_ring" "main" {
  name     = "main"
  location = "europe-west1"
}

resource "google_kms_crypto_key" "main" {
  name     = "main"
  key_ring = google_kms_key_ring.main.id
}

resource "google_pubsub_topic" "elsewhere" {
  project = "other-project"
  name    = "events"
}

resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "main" {
  name          = "main"
  network       = google_compute_network.main.id
  ip_cidr_range = "10.0.0.0/24"
}

resource "google_compute_router" "main" {
  name    = "main"
  network = google_compute_network.main.id
}

resource "google_compute_router_nat" "main" {
  name                               = "main"
  router                             = google_compute_router.main.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}

resource "google_service_networking_connection" "main" {
  network                 = google_compute_network.main.id
  service                 = "servicenetworking.googleapis.com"
  reserved_peering_ranges = ["services"]
}

resource "google_sql_database_instance" "orders" {
  name             = "orders"
  database_version = "POSTGRES_16"
  settings {
    tier = "db-custom-1-3840"
    ip_configuration { private_network = google_compute_network.main.id }
  }
}

resource "google_compute_instance" "private" {
  name                    = "private"
  machine_type            = "e2-small"
  zone                    = "europe-west1-b"
  metadata_startup_script = "apt-get install -y nginx"
  boot_disk { source = "private" }
  network_interface {
    subnetwork = google_compute_subnetwork.main.id
  }
}

resource "google_compute_instance" "public" {
  name                    = "public"
  machine_type            = "e2-small"
  zone                    = "europe-west1-b"
  metadata_startup_script = "apt-get install -y nginx"
  boot_disk { source = "public" }
  network_interface {
    subnetwork = google_compute_subnetwork.main.id
    access_config {}
  }
}
