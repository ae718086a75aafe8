#!/usr/bin/env bash
# Plans every unit under the current folder and audits them together. Arguments go to planguard.
set -euo pipefail

# A new folder, so that no plan of an earlier run is audited. Plans hold secrets, so it is removed.
plans=$(mktemp -d)
trap 'rm -rf "$plans"' EXIT

# A unit that fails to plan writes no JSON, which planguard cannot notice. `set -e` stops here instead.
terragrunt run --all --non-interactive --out-dir "$plans/binary" --json-out-dir "$plans/json" -- plan

planguard "$plans/json" --output markdown=planguard.md "$@"
