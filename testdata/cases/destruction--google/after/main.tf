resource "google_compute_disk" "ledger" {
  name = "ledger"
  zone = "europe-west1-c"
  size = 100
}

resource "google_sql_database_instance" "older" {
  name                = "older"
  database_version    = "POSTGRES_15"
  region              = "europe-west1"
  deletion_protection = false
  settings {
    tier = "db-f1-micro"
  }
}

resource "google_sql_database_instance" "newer" {
  name                = "newer"
  database_version    = "POSTGRES_15"
  region              = "europe-west1"
  deletion_protection = false
  settings {
    tier = "db-f1-micro"
  }
}

resource "google_filestore_instance" "basic" {
  name     = "basic"
  location = "europe-west1-b"
  tier     = "BASIC_HDD"
  file_shares {
    name        = "share"
    capacity_gb = 1024
  }
  networks {
    network = "default"
    modes   = ["MODE_IPV4"]
  }
}

resource "google_filestore_instance" "zonal" {
  name     = "zonal"
  location = "europe-west1-b"
  tier     = "ZONAL"
  file_shares {
    name        = "share"
    capacity_gb = 1024
  }
  networks {
    network = "default"
    modes   = ["MODE_IPV4"]
  }
}

resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "nodes" {
  name          = "nodes"
  region        = "us-central1"
  network       = "projects/example-project/global/networks/main"
  ip_cidr_range = "10.0.0.0/20"
  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.4.0.0/14"
  }
}

resource "google_compute_subnetwork" "batch" {
  name          = "batch"
  network       = google_compute_network.main.name
  ip_cidr_range = "10.5.0.0/24"
}

resource "google_compute_subnetwork" "far" {
  name          = "far"
  network       = google_compute_network.main.id
  ip_cidr_range = "192.168.0.0/24"
}

resource "google_compute_subnetwork" "other_project" {
  name          = "other"
  project       = "other-project"
  network       = "main"
  ip_cidr_range = "10.0.0.0/20"
}

resource "google_compute_address" "stray" {
  name         = "stray"
  address_type = "INTERNAL"
  subnetwork   = google_compute_subnetwork.nodes.id
  region       = "europe-west1"
}

resource "google_compute_address" "near" {
  name         = "near"
  address_type = "INTERNAL"
  subnetwork   = google_compute_subnetwork.nodes.id
  region       = "us-central1"
}

resource "google_vpc_access_connector" "long" {
  name          = "production-payments-connector"
  network       = "default"
  ip_cidr_range = "10.8.0.0/28"
}

resource "google_vpc_access_connector" "short" {
  name          = "production-payments-conn1"
  network       = "default"
  ip_cidr_range = "10.8.1.0/28"
}
