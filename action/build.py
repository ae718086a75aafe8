"""Builds planguard from the action's own checkout. Nothing is installed by name: another tool has the same one.

build.py locate     writes the outputs `binary` (where the build goes) and `key` (for the cache)
build.py compile    builds it
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import runner

CHECKOUT = Path(__file__).resolve().parent.parent
BUILD_INPUTS = ("Cargo.toml", "Cargo.lock", "build.rs", "src/**/*")


def install_root() -> Path:
    return Path(os.environ["RUNNER_TEMP"]) / "planguard-build"


def locate() -> int:
    digest = hashlib.sha256()
    for path in sorted(path for pattern in BUILD_INPUTS for path in CHECKOUT.glob(pattern) if path.is_file()):
        digest.update(path.relative_to(CHECKOUT).as_posix().encode() + b"\0" + path.read_bytes() + b"\0")
    # A binary built on one runner image may need a newer C library than another has.
    platform = "-".join(os.environ.get(name, "") for name in ("RUNNER_OS", "RUNNER_ARCH", "ImageOS"))
    runner.set_output("key", f"planguard-{platform}-{digest.hexdigest()}")
    runner.set_output("binary", install_root() / "bin" / ("planguard.exe" if os.name == "nt" else "planguard"))
    return 0


def compile_checkout() -> int:
    cargo = shutil.which("cargo")
    if cargo is None:
        runner.annotate("error", "cargo is not installed. Install Rust, or give the action a `binary`.")
        return 2
    # Not from the workspace, where the audited repository's own Rust settings would apply.
    command = [cargo, "install", "--locked", "--force", "--path", ".", "--root", str(install_root())]
    return subprocess.run(command, cwd=CHECKOUT, check=False).returncode


if __name__ == "__main__":
    sys.exit({"locate": locate, "compile": compile_checkout}[sys.argv[1]]())
