data "local_file" "f" { filename = "${path.module}/f.txt" }
resource "random_id" "keyed" {
  byte_length = 2
  keepers     = { a = data.local_file.f.content }
}
