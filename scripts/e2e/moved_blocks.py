#!/usr/bin/env python3
"""Proves with a real Terraform or OpenTofu that the blocks of `--format hcl` mend a refactoring.

    moved_blocks.py PLANGUARD_BINARY TERRAFORM_BINARY

Each scenario is applied, edited and planned. Then the blocks are appended, and the next plan must
destroy and create nothing but what the edit meant to. It needs the providers hashicorp/local,
hashicorp/random and hashicorp/time, and no cloud.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SECRET = "canary-secret-file-name"
NAMED_FILE = """
variable "name" { default = "a" }
resource "local_file" "this" {
  filename = "${path.root}/out/${var.name}"
  content  = var.name
}
"""
# One child has no name, and the other has no settings either.
CHILDREN = """
resource "terraform_data" "child" { input = local_file.this.id }
resource "random_pet" "this" {}
"""
# A block for the module's resource would clash with this one.
MODULE = NAMED_FILE + CHILDREN + "moved {\nfrom = local_file.first_name\nto = local_file.this\n}\n"
# Neither type has a remote object. These rows let them stand for a type and its successor.
SUCCESSOR_ROWS = """
[knowledge.identity]
time_rotating = { kind = "instant", name = ["rfc3339"], scope = "global" }
time_static = { kind = "instant", name = ["rfc3339"], scope = "global", import = "{rfc3339}" }
"""
AWKWARD = r'["plain", "a.b[0]", "quote\" and \\", "$${dollar} %%{percent}", "caf\u00e9"]'


@dataclass(frozen=True)
class Scenario:
    name: str
    before: str
    after: str
    # For a shift: `after` with the for_each that the finding asks for.
    rekeyed: str | None = None
    # How many objects the edit is meant to destroy and to create.
    meant: tuple[int, int] = (0, 0)
    files: dict[str, str] = field(default_factory=dict)


def file(label: str, name: str, repeat: str = "") -> str:
    return f'resource "local_file" "{label}" {{\n{repeat}\nfilename = "out/{name}"\ncontent = "x"\n}}\n'


def call(label: str, name: str, repeat: str = "", source: str = "./module") -> str:
    return f'module "{label}" {{\n{repeat}\nsource = "{source}"\nname = {name}\n}}\n'


def names(items: str) -> str:
    return f'variable "names" {{ default = {items} }}\n'


COUNT, FOR_EACH = "count = length(var.names)", "for_each = toset(var.names)"


def shift(name: str, before: str, after: str, meant: tuple[int, int]) -> Scenario:
    counted = file("f", "${var.names[count.index]}", COUNT)
    keyed = file("f", "${each.key}", FOR_EACH)
    return Scenario(name, names(before) + counted, names(after) + counted, names(after) + keyed, meant)


COUNTED_MODULE = call("m", "var.names[count.index]", COUNT)
INSTANT = 'rfc3339 = "2024-05-06T07:08:09Z"'
# An import leaves `triggers` empty, and null would force a replacement.
STATIC = f"{{\n{INSTANT}\ntriggers = {{}}\n}}"
SCENARIOS = [
    Scenario("rename", file("old", "a"), file("new", "a")),
    Scenario(
        "count to for_each, with keys that need escaping",
        names(AWKWARD) + file("f", "${md5(var.names[count.index])}", COUNT),
        names(AWKWARD) + file("f", "${md5(each.key)}", FOR_EACH),
    ),
    Scenario("module rename", call("old", '"a"'), call("new", '"a"')),
    Scenario("module gains for_each", call("m", '"a"'), call("m", "each.key", 'for_each = toset(["a"])')),
    Scenario("out of a module", call("m", '"a"'), NAMED_FILE + CHILDREN),
    Scenario(
        "into another module package",
        'resource "local_file" "f" {\nfilename = "./out/a"\ncontent = "a"\n}\n',
        call("m", '"a"', source="PACKAGE"),
        files={"package/main.tf": NAMED_FILE},
    ),
    Scenario(
        "from a block that count switches off", file("old", "a"), file("old", "a", "count = 0") + file("new", "a")
    ),
    Scenario(
        "from a block that gains for_each", file("old", "a"), file("old", "a", "for_each = {}") + file("new", "a")
    ),
    Scenario(
        "beside a move that Terraform makes by itself",
        file("f", "${count.index}", "count = 2"),
        file("f", "0") + file("second", "1"),
    ),
    Scenario(
        "forgotten and created again",
        f'resource "time_static" "old" {STATIC}\n',
        f'resource "time_static" "new" {STATIC}\nremoved {{\nfrom = time_static.old\nlifecycle {{ destroy = false }}\n}}\n',
        files={"planguard.toml": SUCCESSOR_ROWS},
    ),
    Scenario(
        "imported while the old address is deleted",
        f'resource "time_static" "old" {STATIC}\n',
        f'resource "time_static" "new" {STATIC}\nimport {{\nto = time_static.new\nid = "2024-05-06T07:08:09Z"\n}}\n',
    ),
    Scenario(
        "to a successor type",
        f'resource "time_rotating" "t" {{\n{INSTANT}\nrotation_years = 200\n}}\n',
        f'resource "time_static" "t" {STATIC}\n',
        files={"planguard.toml": SUCCESSOR_ROWS},
    ),
    Scenario("secret name", file("old", f'${{sensitive("{SECRET}")}}'), file("new", f'${{sensitive("{SECRET}")}}')),
    shift("shift: removal", '["a", "b", "c", "d"]', '["a", "c", "d"]', (1, 0)),
    shift("shift: insertion", '["a", "c", "d"]', '["a", "b", "c", "d"]', (0, 1)),
    shift("shift: swap", '["a", "b", "c"]', '["c", "b", "a"]', (0, 0)),
    shift("shift: keys that need escaping", AWKWARD, AWKWARD.replace('"plain", ', ""), (1, 0)),
    Scenario(
        "shift: counted module",
        names('["a", "b", "c"]') + COUNTED_MODULE,
        names('["b", "c"]') + COUNTED_MODULE,
        names('["b", "c"]') + call("m", "each.key", FOR_EACH),
        meant=(3, 0),
    ),
    Scenario(
        "shift: no name",
        names('["a", "b", "c"]')
        + f'resource "terraform_data" "d" {{\n{COUNT}\ntriggers_replace = var.names[count.index]\n}}\n',
        names('["b", "c"]')
        + f'resource "terraform_data" "d" {{\n{COUNT}\ntriggers_replace = var.names[count.index]\n}}\n',
        names('["b", "c"]') + f'resource "terraform_data" "d" {{\n{FOR_EACH}\ntriggers_replace = each.key\n}}\n',
        meant=(1, 0),
    ),
]


class Failure(Exception):
    """A scenario did not go as it must."""


@dataclass(frozen=True)
class Workspace:
    folder: Path
    planguard: str
    terraform: str

    def run(self, *command: str, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
        done = subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8", timeout=300, check=False
        )
        if done.returncode not in ok:
            raise Failure(f"{' '.join(command[1:])} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout

    def configure(self, text: str) -> None:
        # A module given by its absolute path is a package of its own.
        text = text.replace("PACKAGE", (self.folder / "package").as_posix())
        (self.folder / "main.tf").write_text(text, encoding="utf-8")
        self.run(self.terraform, "init", "-no-color")

    def plan(self) -> str:
        self.run(self.terraform, "plan", "-no-color", "-out=plan.out")
        return self.run(self.terraform, "show", "-json", "plan.out")

    def blocks(self, plan: str) -> str:
        return self.run(self.planguard, "--format", "hcl", stdin=plan, ok=(0, 1))


def destroyed_and_created(plan: str) -> tuple[int, int]:
    changes: list[dict[str, Any]] = json.loads(plan).get("resource_changes", [])
    actions = [action for change in changes for action in change["change"]["actions"]]
    return actions.count("delete"), actions.count("create")


def prove(scenario: Scenario, workspace: Workspace) -> None:
    for name, text in {"module/main.tf": MODULE, **scenario.files}.items():
        (workspace.folder / name).parent.mkdir(exist_ok=True)
        (workspace.folder / name).write_text(text, encoding="utf-8")
    workspace.configure(scenario.before)
    workspace.run(workspace.terraform, "apply", "-no-color", "-auto-approve")
    workspace.configure(scenario.after)
    faulty = workspace.plan()
    if destroyed_and_created(faulty) == scenario.meant:
        raise Failure("the edit does no harm, so there is nothing to prove")
    blocks = workspace.blocks(faulty)
    if SECRET in blocks:
        raise Failure("a secret is in the blocks")

    workspace.configure((scenario.rekeyed or scenario.after) + blocks)
    mended = workspace.plan()
    if (outcome := destroyed_and_created(mended)) != scenario.meant:
        raise Failure(f"destroyed and created {outcome}, not {scenario.meant}, with:\n{blocks}")
    if left := workspace.blocks(mended):
        raise Failure(f"the mended plan still gets blocks:\n{left}")


def main() -> int:
    programs = [shutil.which(name) for name in sys.argv[1:]]
    if len(programs) != 2 or not all(programs):
        print(__doc__, file=sys.stderr)
        return 2
    planguard, terraform = (str(Path(str(program)).resolve()) for program in programs)
    failures = 0
    for scenario in SCENARIOS:
        with tempfile.TemporaryDirectory() as folder:
            try:
                prove(scenario, Workspace(Path(folder), planguard, terraform))
                print(f"ok    {scenario.name}", flush=True)
            except Failure as failure:
                failures += 1
                print(f"FAIL  {scenario.name}: {failure}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
