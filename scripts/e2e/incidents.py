"""Pipes freshly made plans into planguard and checks the findings. Needs no cloud and no network.

Usage: python3 scripts/e2e/incidents.py PLANGUARD_BINARY TERRAFORM_BINARY
"""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

SECRET = "canary-secret-e2e"


@dataclass
class Scenario:
    name: str
    after: str
    # Every warning and error, as "severity rule address".
    findings: list[str]
    before: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    plan_arguments: list[str] = field(default_factory=list)
    stream: bool = False


def alternatives(tier: str) -> str:
    return f"""
        locals {{ tier = "{tier}" }}
        resource "terraform_data" "small" {{ count = local.tier == "small" ? 1 : 0 }}
        resource "terraform_data" "large" {{ count = local.tier == "large" ? 1 : 0 }}
        output "id" {{ value = join("", terraform_data.small[*].id, terraform_data.large[*].id) }}
    """


def deploy(zip_file: str) -> str:
    return f'resource "terraform_data" "deploy" {{ input = filebase64sha256("{zip_file}") }}'


SINK = 'resource "terraform_data" "sink" {}\n'
FORWARDER = """
    locals { sink = terraform_data.sink.id }
    resource "terraform_data" "forwarder" { count = local.sink != "" ? 1 : 0 }
"""
ARCHIVES = """
    data "archive_file" "code" {
      for_each    = toset(["a", "b"])
      type        = "zip"
      output_path = "build/code.zip"
      depends_on  = [terraform_data.sink]
      source {
        filename = "name.txt"
        content  = each.key
      }
    }
"""
CHECK = """
    variable "replicas" { default = 1 }
    check "redundancy" {
      assert {
        condition     = var.replicas > 1
        error_message = "Only one replica."
      }
    }
"""
COPIED_SECRET = f"""
    variable "token" {{ default = "{SECRET}" }}
    resource "terraform_data" "marked" {{ input = sensitive(var.token) }}
    resource "terraform_data" "copy" {{ input = "https://example.com/?t=${{var.token}}" }}
"""
UNKNOWN_COUNT = "error unknown-count terraform_data.forwarder"

SCENARIOS = [
    Scenario("a healthy plan", alternatives("small"), []),
    Scenario(
        "an emptied zip",
        deploy("empty.zip"),
        ["error empty-digest terraform_data.deploy"],
        before=deploy("code.zip"),
        files={"code.zip": b"PK\3\4code", "empty.zip": b""},
    ),
    Scenario("one path for two archives", SINK + ARCHIVES, ['error shared-archive-path data.archive_file.code["a"]']),
    Scenario("no alternative chosen", alternatives("medium"), ["warning empty-output output.id"]),
    Scenario("an unknown count", SINK + FORWARDER, [UNKNOWN_COUNT, "error errored-plan None"]),
    Scenario("an unknown count in the stream", SINK + FORWARDER, [UNKNOWN_COUNT], stream=True),
    Scenario(
        "a count that only works here",
        SINK + FORWARDER,
        ["warning latent-unknown-count terraform_data.forwarder"],
        before=SINK,
    ),
    Scenario(
        "a targeted plan",
        SINK + 'resource "terraform_data" "other" {}',
        ["warning partial-plan None"],
        plan_arguments=["-target=terraform_data.sink"],
    ),
    Scenario("a failed check", SINK + CHECK, ["warning failed-check check.redundancy"]),
    Scenario("a copied secret", COPIED_SECRET, ["warning secret-exposed terraform_data.copy"]),
]


def audit(scenario: Scenario, planguard: str, terraform: str, folder: Path) -> subprocess.CompletedProcess[str]:
    def run(*arguments: str, check: bool = True) -> None:
        subprocess.run([terraform, *arguments], cwd=folder, check=check, capture_output=True)

    for name, content in scenario.files.items():
        (folder / name).write_bytes(content)
    if scenario.before:
        (folder / "main.tf").write_text(scenario.before)
        run("init")
        run("apply", "-auto-approve")
    (folder / "main.tf").write_text(scenario.after)
    run("init")
    run("plan", "-out", "plan.out", *scenario.plan_arguments, check=False)
    command = [terraform, "plan", "-json"] if scenario.stream else [terraform, "show", "-json", "plan.out"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as producer:
        consumer = [planguard, "--diff", "--format", "json"]
        return subprocess.run(consumer, cwd=folder, stdin=producer.stdout, capture_output=True, text=True, check=False)


def problems(scenario: Scenario, result: subprocess.CompletedProcess[str]) -> list[str]:
    alarms = [finding for finding in json.loads(result.stdout)["findings"] if finding["severity"] != "info"]
    found = sorted(f"{finding['severity']} {finding['rule']} {finding['address']}" for finding in alarms)
    code = int(any(finding.startswith("error") for finding in scenario.findings))
    checks = {
        f"found {found}": found == sorted(scenario.findings),
        f"exit code {result.returncode} {result.stderr}": result.returncode == code,
        "a finding has no location": all(finding["location"] for finding in alarms if finding["address"]),
        "the secret was printed": SECRET not in result.stdout + result.stderr,
    }
    return [problem for problem, holds in checks.items() if not holds]


def main() -> int:
    planguard, terraform = str(Path(sys.argv[1]).resolve()), sys.argv[2]
    failed = 0
    for scenario in SCENARIOS:
        with tempfile.TemporaryDirectory() as folder:
            wrong = problems(scenario, audit(scenario, planguard, terraform, Path(folder)))
        print(f"{'FAILED' if wrong else 'ok'}: {terraform}: {scenario.name}", *wrong, sep="; ")
        failed += bool(wrong)
    return min(failed, 1)


if __name__ == "__main__":
    sys.exit(main())
