resource "kubernetes_persistent_volume_claim_v1" "shrunk" {
  metadata {
    name = "shrunk"
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources {
      requests = { storage = "5Gi" }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "grown" {
  metadata {
    name = "grown"
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources {
      requests = { storage = "10Gi" }
    }
  }
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop-prod"
  }
}

resource "kubernetes_namespace_v1" "long" {
  metadata {
    name = format("n%063d", 1)
  }
}

resource "kubernetes_namespace_v1" "short" {
  metadata {
    name = format("n%062d", 1)
  }
}
