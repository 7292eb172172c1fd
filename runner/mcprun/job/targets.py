"""What `tools`, `call`, `chat` and `init` are pointed at: a job, a file of servers, a script or a URL.

`init` also takes the command that starts a server.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mcprun.errors import JobError, SourceLocation
from mcprun.job.clients import is_client_file
from mcprun.job.composition import read_job
from mcprun.job.load import load_document
from mcprun.job.plan import Job, Overrides
from mcprun.job.prompt_files import PromptFiles
from mcprun.job.spec.presets import PRESETS
from mcprun.job.spec.server import SCRIPT_SUFFIXES
from mcprun.parsing.documents import PARSERS, Document, parse_json, parse_yaml
from mcprun.parsing.env_file import read_dotenv
from mcprun.parsing.files import follow_link, read_unicode

Target = str | tuple[str, ...]  # a tuple is a command and its arguments

CHAT_TASK = "chat"
_JOB_KEY = re.compile(r"""(?m)^["']?(tasks|model|extends)["']?\s*:|["{ ]tasks"?\s*:\s*\[""")


def default_model(folder: Path) -> str:
    """A model of the first provider whose key is set, or else the local one."""
    values = read_dotenv(folder.resolve()).values | dict(os.environ)
    for provider, preset in PRESETS.items():
        if preset.example and preset.key_variable and values.get(preset.key_variable):
            return f"{provider}:{preset.example}"
    return "local"


def read_target(target: Target) -> tuple[Path, Document]:
    """The target as a job file, and where that stands. It has `servers`, and may lack the rest."""
    if isinstance(target, tuple):
        path, (program, *args) = Path("server"), target
        server = {"script" if program.lower().endswith(SCRIPT_SUFFIXES) else "command": program, "args": args}
        return path, Document({"servers": {"server": server}}, {(): SourceLocation(path)})
    is_url = re.match(r"https?://", target, re.IGNORECASE)
    path = Path("server" if is_url else target)
    job: dict[str, Any] = {"name": path.stem}
    if is_url:
        job |= {"name": urlsplit(target).hostname, "servers": {"server": {"url": target}}}
    elif path.suffix.lower() in SCRIPT_SUFFIXES:
        job["servers"] = {re.sub(r"[^\w-]", "_", path.stem): {"script": path.name}}
    else:
        path = follow_link(path)
        if _holds_job(read_unicode(path, SourceLocation(path)), path):
            return path, read_job(path)
        job["servers"] = path.name
    return path, Document(job, {(): SourceLocation(path)})


def _holds_job(text: str, path: Path) -> bool:
    """Whether the file is a job, and not a file of servers."""
    # JSON is tried whatever the suffix, since YAML refuses some, such as that indented with tabs.
    for parse in PARSERS.get(path.suffix.lower(), parse_yaml), parse_json:
        with suppress(JobError):
            value = parse(text, path).value
            return _is_job(value) and not is_client_file(value, path)
    # The reader of either kind will say what is wrong.
    return bool(_JOB_KEY.search(text))


def _is_job(value: object) -> bool:
    """A file of servers may have one that is called "tasks", but a job's tasks are no mapping."""
    top = value if isinstance(value, dict) else {}
    if isinstance(top.get("extends"), str | list):
        return True
    return isinstance(top.get("tasks"), list) or "model" in top


def load_target(target: Target, model: str | None = None, variables: dict[str, str] | None = None) -> Job:
    """The target's model, servers and settings, with one task whose prompt is its row."""
    path, document = read_target(target)
    return load_for_chat(document, path, model, variables)


def load_for_chat(
    document: Document, path: Path, model: str | None = None, variables: dict[str, str] | None = None
) -> Job:
    if not isinstance(document.value, dict):
        raise JobError(SourceLocation(path), "give a job, a file of servers, a .py or .js script, or a URL")
    for key in "outputs", "notify", "ping":
        document.value.pop(key, None)
    if re.search(r"\{[{%][^}]*\b(row|tasks)\b", _system_text(document)):
        del document.value["system"]  # it is about a row or a result, and here there is none
    document.value.setdefault("model", default_model(path.parent))
    document.value["tasks"] = [_row_prompt_task(CHAT_TASK)]
    return load_document(document, path, Overrides(model=model, vars=variables or {}))


def _system_text(document: Document) -> str:
    """The job's system prompt as it is written, with all that it includes."""
    alone = Document({"system": document.value.get("system")}, dict(document.places))
    included = [text for _, text, _ in PromptFiles(alone).included]
    return "\n".join([str(alone.value["system"]), *included])


def load_toolless_job(document: Document, path: Path, model: str | None, system: str) -> Job:
    """The job's model with no tools, and one task whose prompt is its row."""
    kept = {key: one for key, one in document.value.items() if key in ("name", "model", "budget", "secrets")}
    document.value = kept | {"system": system, "tasks": [_row_prompt_task("propose")]}
    return load_document(document, path, Overrides(model=model))


def _row_prompt_task(id: str) -> dict[str, Any]:
    return {"id": id, "prompt": "{{ row }}", "each": {"rows": [], "allow_empty": True}, "give_up": False}
