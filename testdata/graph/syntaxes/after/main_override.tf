locals { sink = null_resource.sink.id }

resource "terraform_data" "overridden" {
  input = "override"
}
