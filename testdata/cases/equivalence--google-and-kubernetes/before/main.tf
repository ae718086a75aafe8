# No request is made while planning: the token is a dummy and refresh is off.
provider "google" {
  project                         = "example-project"
  region                          = "europe-west1"
  access_token                    = "dummy"
  universe_domain                 = "invalid"
  add_terraform_attribution_label = false
  default_labels                  = { team = "shop" }
}

provider "kubernetes" {
  host = "http://127.0.0.1:5602"
}

resource "kubernetes_resource_quota_v1" "respelled" {
  metadata {
    name = "respelled"
  }
  spec {
    hard = { "limits.cpu" = "1000m", "limits.memory" = "1024Mi" }
  }
}

resource "kubernetes_resource_quota_v1" "decimal_unit" {
  metadata {
    name = "decimal-unit"
  }
  spec {
    hard = { "limits.memory" = "1Gi" }
  }
}

resource "kubernetes_cluster_role_v1" "verb_order" {
  metadata {
    name = "verb-order"
  }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get", "list"]
  }
}

resource "kubernetes_cluster_role_v1" "verb_added" {
  metadata {
    name = "verb-added"
  }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get", "list"]
  }
}

resource "kubernetes_config_map_v1" "quantity_text" {
  metadata {
    name = "quantity-text"
  }
  data = { cpu = "1000m" }
}

resource "google_cloud_run_v2_job" "respelled" {
  name     = "respelled"
  location = "europe-west1"
  template {
    template {
      containers {
        image = "job:1"
        resources {
          limits = { cpu = "1000m", memory = "1024Mi" }
        }
      }
    }
  }
}

resource "google_cloud_run_v2_job" "milli_for_mega" {
  name     = "milli-for-mega"
  location = "europe-west1"
  template {
    template {
      containers {
        image = "job:1"
        resources {
          limits = { memory = "512M" }
        }
      }
    }
  }
}

resource "google_dataproc_metastore_service" "self_link" {
  service_id = "self-link"
  location   = "europe-west1"
  network    = "projects/example-project/global/networks/main"
}

resource "google_dataproc_metastore_service" "bare_name" {
  service_id = "bare-name"
  location   = "europe-west1"
  network    = "projects/example-project/global/networks/main"
}

resource "google_dataproc_metastore_service" "host_project" {
  service_id = "host-project"
  location   = "europe-west1"
  network    = "projects/host-project/global/networks/main"
}

resource "google_compute_firewall" "port_order" {
  name          = "port-order"
  network       = "main"
  source_ranges = ["10.0.0.0/8"]
  allow {
    protocol = "tcp"
    ports    = ["80", "443"]
  }
}

resource "google_compute_firewall" "port_range" {
  name          = "port-range"
  network       = "main"
  source_ranges = ["10.0.0.0/8"]
  allow {
    protocol = "tcp"
    ports    = ["80", "443"]
  }
}

resource "google_dns_record_set" "relative_target" {
  name         = "relative-target.example.com."
  managed_zone = "main"
  type         = "CNAME"
  rrdatas      = ["edge.example.net."]
}

resource "google_pubsub_topic" "label_moved" {
  name   = "label-moved"
  labels = { team = "shop", tier = "a" }
}

resource "google_pubsub_topic" "override_lost" {
  name   = "override-lost"
  labels = { team = "finance", tier = "a" }
}

resource "google_pubsub_topic" "retention" {
  name                       = "retention"
  message_retention_duration = "86400s"
}
