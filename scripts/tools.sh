# shellcheck shell=bash
# Source this to get Terraform, OpenTofu, the providers, the linters and the benchmark's peers on PATH.
# They come from conda-forge, by micromamba, into $PLANGUARD_TOOLS on first use.

: "${PLANGUARD_TOOLS:=${XDG_CACHE_HOME:-$HOME/.cache}/planguard/tools}"

# The knowledge tables are checked against these providers, so their versions move on purpose only.
planguard_packages=(
  terraform=1.15 opentofu=1.11 terragrunt conftest 'jq>=1.8' time actionlint shellcheck ruff mypy
  terraform-provider-{aws=6.46,google=7.33,azurerm=4.74,kubernetes=3.1,helm=3.1}
  terraform-provider-{archive,cloudinit,external,local,null,random,time,tls}
)

install_planguard_tools() {
  command -v micromamba >/dev/null || { echo "micromamba is needed to install the tools" >&2; return 1; }
  rm -rf "$PLANGUARD_TOOLS/env" "$PLANGUARD_TOOLS/mirror"
  micromamba create -y -q -p "$PLANGUARD_TOOLS/env" -c conda-forge "${planguard_packages[@]}" || return
  # Terraform and OpenTofu look for the same providers under different names.
  for registry in registry.terraform.io registry.opentofu.org; do
    mkdir -p "$PLANGUARD_TOOLS/mirror/$registry"
    cp -rs "$PLANGUARD_TOOLS/env/plugins/registry.terraform.io/hashicorp" "$PLANGUARD_TOOLS/mirror/$registry/" || return
  done
  printf 'provider_installation {\n  filesystem_mirror { path = "%s" }\n}\n' "$PLANGUARD_TOOLS/mirror" >"$PLANGUARD_TOOLS/terraformrc"
  echo "${planguard_packages[*]}" >"$PLANGUARD_TOOLS/installed"
}

[[ $(cat "$PLANGUARD_TOOLS/installed" 2>/dev/null) == "${planguard_packages[*]}" ]] || install_planguard_tools || return
export PATH="$PLANGUARD_TOOLS/env/bin:$PATH" TF_CLI_CONFIG_FILE="$PLANGUARD_TOOLS/terraformrc"
export CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_INPUT=0
