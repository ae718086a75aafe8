resource "kubernetes_namespace_v1" "monitoring" {
  metadata {
    name = "monitoring"
  }
}

resource "kubernetes_config_map_v1" "early" {
  metadata {
    name      = "early"
    namespace = "monitoring"
  }
}

resource "kubernetes_config_map_v1" "waits" {
  metadata {
    name      = "waits"
    namespace = kubernetes_namespace_v1.monitoring.metadata[0].name
  }
}

resource "kubernetes_config_map_v1" "elsewhere" {
  metadata {
    name      = "elsewhere"
    namespace = "kube-system"
  }
}

resource "helm_release" "early" {
  name      = "agent"
  chart     = "./chart"
  namespace = "monitoring"
}

resource "google_secret_manager_secret" "mailer" {
  secret_id = "mailer"
  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_iam_binding" "mailer" {
  secret_id = google_secret_manager_secret.mailer.id
  role      = "roles/secretmanager.secretAccessor"
  members   = ["user:ann@example.com"]
}

resource "google_secret_manager_secret_iam_member" "mailer" {
  secret_id = google_secret_manager_secret.mailer.secret_id
  role      = "roles/secretmanager.secretAccessor"
  member    = "user:bob@example.com"
}

resource "google_pubsub_topic" "events" {
  for_each = toset(["one-project", "two-project"])
  name     = "events"
  project  = each.key
}

resource "google_pubsub_topic_iam_binding" "events" {
  for_each = google_pubsub_topic.events
  topic    = each.value.id
  role     = "roles/pubsub.publisher"
  members  = ["user:${each.key}@example.com"]
}
