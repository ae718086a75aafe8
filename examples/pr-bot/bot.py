#!/usr/bin/env python3
"""A pull request bot that reads only planguard's JSON report. Copy it and make it yours.

    terraform show -json plan.out | planguard --format json | bot.py [--post NUMBER]

It prints a short review, or with --post keeps that review as one comment on the pull request.
Posting needs GITHUB_API_URL, GITHUB_REPOSITORY and GITHUB_TOKEN. It exits as planguard did.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import sys
from typing import Any
from urllib.request import Request, urlopen

MARKER = "<!-- plan-review-bot -->"
LOGIN = "github-actions[bot]"
EXIT_CODES = {"pass": 0, "fail": 1, "error": 2}
HEADLINES = {"pass": "The plan passes", "fail": "The plan is blocked", "error": "The plan could not be judged"}
# Four lists of this many lines stay under GitHub's 65,536 characters.
MAX_LINES = 20
MAX_TEXT = 240


def code(text: str) -> str:
    """Text from a plan is untrusted. In a code span it cannot mention, link or format, nor command a CI runner."""
    plain = " ".join(text[:MAX_TEXT].replace("`", "'").replace("##", "# # ").split())
    return f"` {plain} `"


def section(title: str, lines: list[str]) -> list[str]:
    rest = [f"- and {len(lines) - MAX_LINES} more"] if len(lines) > MAX_LINES else []
    return ["", f"**{title}**", *(f"- {line}" for line in lines[:MAX_LINES]), *rest] if lines else []


def describe(item: dict[str, Any]) -> str:
    parts = (item.get(field) for field in ("plan", "address", "message"))
    return " ".join(code(part) for part in parts if part)


def review(report: dict[str, Any]) -> str:
    findings = [finding for finding in report["findings"] if finding["severity"] != "info"]
    real = [change for change in report["changes"] if not change["spurious"]]
    return "\n".join(
        [
            MARKER,
            f"### {HEADLINES[report['verdict']]}",
            f"Real changes: {len(real)}. Spurious: {len(report['changes']) - len(real)}.",
            *section("Not audited", [describe(error) for error in report["errors"]]),
            *section("Findings", [f"{f['severity']} {f['rule']}: {describe(f)}" for f in findings if not f["waived"]]),
            *section("Waived", [f"{f['rule']}: {describe(f)}" for f in findings if f["waived"]]),
            *section("Destroyed", [describe(change) for change in real if change["action"] in ("delete", "replace")]),
        ]
    )


def api(method: str, path: str, body: object = None) -> Any:
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/issues/{path}"
    headers = {"Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, headers, method=method), timeout=30) as response:
        return json.load(response)


def post(pull_request: int, text: str) -> None:
    pages = (api("GET", f"{pull_request}/comments?per_page=100&page={number}") for number in itertools.count(1))
    for comment in itertools.chain.from_iterable(itertools.takewhile(bool, pages)):
        if comment["body"].startswith(MARKER) and (comment["user"] or {}).get("login") == LOGIN:
            api("PATCH", f"comments/{comment['id']}", {"body": text})
            return
    api("POST", f"{pull_request}/comments", {"body": text})


def main() -> int:
    parser = argparse.ArgumentParser(description="Reviews a pull request from planguard's JSON report on stdin.")
    parser.add_argument("--post", type=int, metavar="NUMBER", help="the pull request to comment on")
    pull_request = parser.parse_args().post
    try:
        report = json.load(sys.stdin.buffer)
        if report["schema_version"] != 1:
            raise ValueError("its schema_version is not 1")
    except (ValueError, KeyError, TypeError) as error:
        print(f"stdin is not a planguard report: {error}", file=sys.stderr)
        return EXIT_CODES["error"]

    text = review(report)
    print(text)
    if pull_request is not None:
        try:
            post(pull_request, text)
        except OSError as error:
            print(f"cannot comment: {error}", file=sys.stderr)
    return EXIT_CODES[report["verdict"]]


if __name__ == "__main__":
    sys.exit(main())
