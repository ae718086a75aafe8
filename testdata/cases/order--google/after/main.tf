resource "google_storage_bucket" "assets" {
  name     = "example-assets"
  location = "EU"
}

resource "google_storage_bucket_iam_member" "assets" {
  bucket = google_storage_bucket.assets.name
  role   = "roles/storage.objectViewer"
  member = "group:web@example.com"
}

resource "google_storage_bucket" "logs" {
  name     = "example-logs"
  location = "EU"
}

resource "google_storage_bucket_iam_member" "logs" {
  bucket = google_storage_bucket.logs.name
  role   = "roles/storage.objectViewer"
  member = "group:web@example.com"
}

resource "google_compute_health_check" "web" {
  name = "web-http"
  http_health_check { port = 80 }
}

resource "google_compute_backend_service" "web" {
  name          = "web"
  health_checks = [google_compute_health_check.web.id]
}
