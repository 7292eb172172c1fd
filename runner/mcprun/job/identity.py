"""What tells one job from another: its `id`, its servers' addresses, and the checkout that it is in."""

import difflib
import json
import os
import re
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation
from mcprun.parsing.documents import parse_yaml
from mcprun.parsing.files import read_utf8

Addresses = dict[str, str]  # a server's name → its address

MIN_PROMPT_SIMILARITY = 0.6
_ADDRESS_KEYS = ("url", "command", "module", "script", "listing", "args", "cwd")
_ADDRESS_VARIABLE = re.compile(r"(URL|URI|DSN|HOST|HOSTNAME|PORT|ENDPOINT|ADDRESS|DATABASE)$", re.IGNORECASE)
_SECRET = re.compile(r"\$\{\w+\}|\[redacted\]")  # as it stands in a stored job
_BUILD_NUMBER = re.compile(r"[0-9a-f]{7,}|\d+")
_JINJA_TAG = re.compile(r"\{[{%#].*?[#%}]\}", re.DOTALL)
_WORD = re.compile(r"[A-Za-z0-9]+|\w")  # other scripts may have no spaces, so each letter counts


def read_id(path: Path) -> str | None:
    """The `id` in a job file that need not load. None if it has none, or cannot be read."""
    try:
        job = parse_yaml(read_utf8(path, SourceLocation(path)), path).value
    except JobError:
        return None
    written = job.get("id") if isinstance(job, dict) else None
    return str(written) if isinstance(written, str) else None


def server_addresses(stored_job: str) -> Addresses:
    """Where each server of a stored job is: its URL or command line, and the addresses in its `env`."""
    addresses = {}
    for name, server in json.loads(stored_job).get("servers", {}).items():
        address = {key: server[key] for key in _ADDRESS_KEYS if server.get(key)}
        for variable, value in server.get("env", {}).items():
            if _ADDRESS_VARIABLE.search(variable) or "://" in str(value):
                address[f"env.{variable}"] = value
        addresses[name] = _SECRET.sub("", json.dumps(address, ensure_ascii=False, sort_keys=True))
    return addresses


class Move:
    """A job file's old and new place. The checkouts are the folders in which the two paths last differ."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = Path(old), Path(new)
        before, after = self.old.parent, self.new.parent
        while before.name and before.name == after.name:
            before, after = before.parent, after.parent
        self._old_checkout, self._new_checkout = before, after
        self._path_in_checkout = re.compile(rf'(?<![\w.-]){re.escape(_in_json(before))}(?![\w.-])([^"\s]*)')

    @property
    def keeps_name(self) -> bool:
        return self.old.name == self.new.name

    @property
    def is_between_builds(self) -> bool:
        """Whether the paths differ only in numbers or commit hashes, as build-101 and build-102 do."""
        return _BUILD_NUMBER.sub("0", str(self.old)) == _BUILD_NUMBER.sub("0", str(self.new))

    def changed_servers(self, old: Addresses, new: Addresses) -> list[str]:
        """The servers that are now elsewhere, other than by the checkout's folder.

        To add, remove or rename one is no change, unless another file has none of the old ones.
        """
        known = {*old.values(), *(self._path_in_checkout.sub(self._moved, one) for one in old.values())}
        unknown = [name for name, address in new.items() if address not in known]
        if self.old != self.new and old and len(unknown) == len(new):
            return unknown
        return [name for name in unknown if name in old]

    def relocate(self, text: str) -> str:
        """Make the paths in JSON text lead to the new checkout, but for those that only the old one has."""

        def choose(found: re.Match[str]) -> str:
            moved = self._moved(found)
            return moved if os.path.exists(moved) or not os.path.exists(self._old_checkout) else found[0]  # noqa: PTH110 (Path may raise)

        return self._path_in_checkout.sub(choose, text)

    def _moved(self, found: re.Match[str]) -> str:
        return _in_json(self._new_checkout) + found[1]


def _in_json(path: Path) -> str:
    return json.dumps(str(path), ensure_ascii=False)[1:-1]


def has_similar_prompt(task: str, one_job: str, other_job: str) -> bool:
    """Whether a task's prompt in one stored job may be an edit of that in another."""
    words = [_prompt_words(json.loads(job), task) for job in (one_job, other_job)]
    return difflib.SequenceMatcher(None, words[0], words[1], autojunk=False).ratio() >= MIN_PROMPT_SIMILARITY


def _prompt_words(job: dict[str, Any], id: str) -> list[str]:
    texts = [str(next((task.get("prompt") for task in job["tasks"] if str(task["id"]) == id), ""))]
    for label, included in job.get("includes", {}).items():
        texts += included.values() if label.startswith(f"tasks.{id}.prompt") else ()
    return _WORD.findall(_JINJA_TAG.sub(" ", " ".join(texts)).casefold())
