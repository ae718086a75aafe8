# The server's repos.yaml, for `atlantis server --enable-policy-checks`. Use one of the two workflows.
# The server needs planguard built from your copy of its repository.
# Both name the server's own planguard.toml, so that a pull request cannot waive its own findings.
repos:
  - id: /.*/
    workflow: planguard-policy
    policy_check: true
    custom_policy_check: true

policies:
  owners:
    teams: [YOUR-TEAM]
  policy_sets:
    - name: planguard
      path: /etc/atlantis
      source: local

workflows:
  # A blocked plan waits for an owner's `atlantis approve_policies`.
  planguard-policy:
    policy_check:
      steps:
        - show
        - run: planguard --format atlantis --config /etc/atlantis/planguard.toml "$SHOWFILE"

  # A blocked plan is a failed plan. Removing the plan file leaves nothing to apply.
  planguard-gate:
    plan:
      steps:
        - init
        - plan
        - show
        - run: planguard --config /etc/atlantis/planguard.toml "$SHOWFILE" || { rm -f "$PLANFILE"; exit 1; }
