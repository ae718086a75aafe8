variable "on" { default = true }
variable "token" {
  default   = "canary-secret-token-123"
  sensitive = true
}
resource "random_id" "rot" {
  count       = 1
  byte_length = 4
  keepers     = { v = 2 }
}
resource "random_id" "each" {
  for_each    = toset(["a"])
  byte_length = 4
  keepers     = { v = 2 }
}
resource "random_pet" "splat" { keepers = { source = one(random_id.rot[*].hex) } }
resource "random_pet" "same_name" { keepers = { byte_length = join("", random_id.rot[*].hex) } }
resource "random_pet" "keyed" {
  for_each = toset(["a"])
  keepers  = { source = random_id.each[each.key].hex }
}
resource "random_pet" "chained" {
  for_each = random_id.each
  keepers  = { source = each.value.hex }
}
module "user" {
  source = "./user"
  ids    = { for k, v in random_id.each : k => v.hex }
}
resource "random_pet" "from_module" { keepers = { a = module.user.name } }
resource "time_rotating" "r" { rotation_days = 2 }
resource "random_pet" "rotated" { keepers = { a = time_rotating.r.rotation_rfc3339 } }
resource "terraform_data" "wrap" { input = 2 }
resource "random_pet" "wrapped" { keepers = { a = terraform_data.wrap.output } }
resource "random_pet" "untaken" { keepers = { a = var.on ? "b" : timestamp() } }
resource "local_file" "dated" {
  filename = "dated"
  content  = "2027-01-02"
}
resource "random_pet" "mixed" { keepers = { a = timestamp(), b = var.on } }
resource "terraform_data" "migration" { triggers_replace = 2 }
data "local_file" "f" {
  count      = 1
  filename   = "${path.module}/user/f.txt"
  depends_on = [terraform_data.migration]
}
resource "random_id" "deferred" {
  byte_length = 2
  keepers     = { text = one(data.local_file.f[*].content) }
}
data "local_file" "g" {
  for_each   = toset(["a"])
  filename   = "${path.module}/user/f.txt"
  depends_on = [terraform_data.wrap]
}
resource "random_id" "deferred_each" {
  for_each    = data.local_file.g
  byte_length = 2
  keepers     = { text = each.value.content }
}
resource "random_id" "anyway" {
  byte_length = 3
  keepers     = { text = data.local_file.f[0].content }
}
resource "random_password" "db" { length = 20 }
resource "terraform_data" "copied" {
  input = nonsensitive(random_password.db.result)
}
resource "random_pet" "stable" {}
resource "terraform_data" "pet_keys" { for_each = toset([random_pet.stable.id]) }
data "local_file" "now" { filename = "${path.module}/user/f.txt" }
resource "terraform_data" "by_file" { for_each = toset([data.local_file.now.id]) }
resource "terraform_data" "by_length" { count = random_password.db.length > 8 ? 1 : 0 }
