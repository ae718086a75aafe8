"""Talks to the GitHub Actions runner: log commands, step outputs, the step summary."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager


class CannotJudge(Exception):
    """The audit could not be run as asked. The job fails with exit code 2."""


def annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=planguard::{escaped}", flush=True)


@contextmanager
def commands_paused() -> Iterator[None]:
    """Keeps the runner from obeying anything that is printed inside the block."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{token}::", flush=True)


def set_output(name: str, value: object) -> None:
    _append("GITHUB_OUTPUT", f"{name}={value}\n")


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", newline="\n") as file:
        file.write(text)
