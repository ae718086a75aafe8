"""The few calls that the action makes to GitHub's REST API."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

PAGE_SIZE = 100
TIMEOUT_SECONDS = 30
WORKFLOW_LOGIN = "github-actions[bot]"


class ApiError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class GitHub:
    def __init__(self, token: str) -> None:
        self._token = token
        self._url = os.environ["GITHUB_API_URL"]
        self._repository = f"/repos/{os.environ['GITHUB_REPOSITORY']}"

    def login(self) -> str:
        try:
            return str(self._json("GET", "/user")["login"])
        except ApiError as error:
            # A workflow's token belongs to no user, and may not ask.
            if error.status == HTTPStatus.FORBIDDEN:
                return WORKFLOW_LOGIN
            raise

    def labels(self, pull_request: int) -> list[str]:
        return [label["name"] for label in self._pages(f"{self._repository}/issues/{pull_request}/labels")]

    def file(self, commit: str, path: str) -> bytes | None:
        """The file's content at that commit, or None if it has no such file."""
        contents = f"{self._repository}/contents"
        try:
            return self._send("GET", f"{contents}/{quote(path)}?ref={commit}", accept="application/vnd.github.raw")
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
        # "Not found" is also the answer to a token that may not read the repository.
        self._send("GET", f"{contents}/?ref={commit}")
        return None

    def keep_comment(self, pull_request: int, author: str, marker: str, body: str) -> None:
        """Edits the author's comment that starts with the marker, or creates it."""
        comments = f"{self._repository}/issues/{pull_request}/comments"
        for comment in self._pages(comments):
            # A deleted account leaves comments with no user.
            login = (comment.get("user") or {}).get("login", "")
            if login.lower() == author.lower() and comment.get("body", "").startswith(marker):
                self._json("PATCH", f"{self._repository}/issues/comments/{comment['id']}", {"body": marker + body})
                return
        self._json("POST", comments, {"body": marker + body})

    def _pages(self, path: str) -> Iterator[Any]:
        for number in itertools.count(1):
            page = self._json("GET", f"{path}?per_page={PAGE_SIZE}&page={number}")
            yield from page
            if len(page) < PAGE_SIZE:
                return

    def _json(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        try:
            return json.loads(self._send(method, path, data))
        except ValueError as error:
            raise ApiError(f"{method} {path}: the answer is not JSON") from error

    def _send(
        self, method: str, path: str, data: bytes | None = None, accept: str = "application/vnd.github+json"
    ) -> bytes:
        headers = {"Accept": accept, "Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        try:
            with urlopen(Request(self._url + path, data, headers, method=method), timeout=TIMEOUT_SECONDS) as response:
                return bytes(response.read())
        except HTTPError as error:
            raise ApiError(f"{method} {path}: HTTP {error.code}", error.code) from error
        except (OSError, HTTPException) as error:
            raise ApiError(f"{method} {path}: {error}") from error
