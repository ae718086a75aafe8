# .github/workflows/plan.yml: a blocking check and one comment for one stack.
# Replace YOUR-ORG/planguard@COMMIT with your copy of the planguard repository and a commit of it.
name: Plan
on:
  pull_request:
    # Adding the label planguard-allow:data-loss runs the check again, and approves that delete.
    types: [opened, synchronize, reopened, labeled, unlabeled]
permissions:
  contents: read
  pull-requests: write
concurrency: plan-${{ github.ref }}
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      # Naming the shell turns on pipefail.
      - shell: bash
        run: |
          terraform init -input=false
          terraform plan -input=false -out=plan.out
          terraform show -json plan.out > plan.json
      - uses: YOUR-ORG/planguard@COMMIT
        with:
          plans: plan.json
