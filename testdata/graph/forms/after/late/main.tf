data "cloudinit_config" "this" {
  gzip = false
  part { content = "x" }
}
resource "terraform_data" "from_data" { count = data.cloudinit_config.this.rendered != "" ? 1 : 0 }
