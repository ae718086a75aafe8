resource "google_compute_subnetwork" "app" {
  name          = "app"
  network       = "main"
  ip_cidr_range = "10.0.0.0/20"
}

resource "google_compute_router" "main" {
  name    = "main"
  network = "main"
}

resource "google_compute_router_nat" "main" {
  name                               = "main"
  router                             = google_compute_router.main.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}

resource "google_compute_address" "internal" {
  name         = "internal"
  address_type = "INTERNAL"
  subnetwork   = google_compute_subnetwork.app.id
}

resource "google_compute_address" "pinned" {
  name         = "pinned"
  region       = "europe-west1"
  address_type = "INTERNAL"
  subnetwork   = google_compute_subnetwork.app.id
}

resource "google_compute_address" "external" {
  name = "external"
}
