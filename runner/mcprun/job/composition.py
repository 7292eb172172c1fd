"""Reading a job file together with those that it `extends`, as one job whose paths start from its folder."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcprun.errors import SourceLocation
from mcprun.job.bases import DefaultFolder, is_absolute, origin_of, read_layers
from mcprun.job.servers import collect_servers
from mcprun.job.spec.job import AttachmentSpec
from mcprun.job.spec.server import CASE_DIR
from mcprun.job.variables import Variables, listed_secrets
from mcprun.job.variants import merge_job
from mcprun.parsing.documents import Document
from mcprun.parsing.files import follow_link
from mcprun.parsing.values import map_leaves, to_json

_FIRST_TAG = re.compile(r"\{\{(.*?)\}\}")
# Stands before a path that begins with a template, and so may yet turn out to be absolute.
_UNLESS_ABSOLUTE = (
    "{{% set _path %}}{path}{{% endset %}}"
    '{{% if _path[:1] not in "/~" and _path[1:2] != ":" %}}{origin}/{{% endif %}}'
)


@dataclass
class JobDocument(Document):
    """A job merged over its bases, with each ${VAR} on which the merge depended."""

    looked_up: dict[str, str | None] = field(default_factory=dict)


def read_job(path: Path, *, only: Collection[str] | None = None) -> Document:
    """The job, with its bases merged under it.

    With `only`, just those keys are merged, and a base that cannot be read is passed over.
    """
    layers = read_layers(path, skip_broken=only is not None)
    own = layers[-1].document
    if not isinstance(own.value, dict) or "extends" not in own.value:
        return own
    variables = Variables(path.resolve().parent, ())
    job, files = JobDocument({}, {(): own.place()}, variables.looked_up), set[Path]()
    for layer in layers:
        document = layer.document
        document.value.pop("extends", None)
        if only is not None:
            document.value = {key: value for key, value in document.value.items() if key in only}
        _PathRewriter(origin_of(layer, path), follow_link(layer.path).parent, variables).rewrite(document)
        files |= {place.file for place in document.places.values()}
        if secrets := listed_secrets(job.value, job.place) + listed_secrets(document.value, document.place):
            document.value["secrets"] = list(dict.fromkeys(secrets))
        merge_job(job, document, variables, may_add_tasks=True)
    # A file stays one of the job's inputs, even if all that it says is overridden.
    job.places |= {("extends", n): SourceLocation(file) for n, file in enumerate(sorted(files))}
    variants = {"variants": job.value.pop("variants")} if "variants" in job.value else {}
    job.value = _without_own_folder(job.value) | variants
    return job


def _without_own_folder(value: Any) -> Any:
    """Leave out each default `cwd` that is the job's folder, as a job without bases does."""
    if isinstance(value, list):
        return [_without_own_folder(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = (key for key, item in value.items() if not (isinstance(item, DefaultFolder) and item == "."))
    return {key: _without_own_folder(value[key]) for key in kept}


def relocated(job: dict[str, Any], folder: Path, origin: str) -> dict[str, Any]:
    """The job in `folder`, with the paths of its servers and model as from where `origin` leads to that."""
    job = map_leaves(lambda leaf: leaf, job)  # aliases share their values
    if origin != ".":
        _PathRewriter(origin, folder, Variables(folder, ())).rewrite_servers_and_model(job)
    return dict(map_leaves(lambda leaf: str(leaf) if isinstance(leaf, DefaultFolder) else leaf, job))


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class _PathRewriter:
    """Makes one file's paths start from the job's folder. A wrong type is left for the schema to refuse."""

    def __init__(self, origin: str, folder: Path, variables: Variables) -> None:
        self._origin, self._folder, self._variables = origin, folder, variables

    def rewrite(self, document: Document) -> None:
        job = document.value = map_leaves(lambda leaf: leaf, document.value)  # aliases share their values
        if job.get("servers") is not None:
            job["servers"] = collect_servers(document, self._variables, self._folder)
            for server in job["servers"].values():
                self._server(server)
        self._model(job, "model")
        self._pin_place(document, "system")
        for number, task in enumerate(_items(job.get("tasks"))):
            if isinstance(task, dict):
                self._task(task)
                self._pin_place(document, "tasks", number, "prompt")
                self._pin_place(document, "tasks", number, "system")
        for output in _items(job.get("outputs")):
            self._output(output)
        for notice in _items(job.get("notify")):
            self._paths(notice, "html")
            if isinstance(notice, dict) and notice.get("attach"):
                names = _items(notice["attach"])
                notice["attach"] = [one if one in ("report", "outputs") else self._path(one) for one in names]
        for name in job["variants"] if isinstance(job.get("variants"), dict) else ():
            if isinstance(job["variants"][name], dict):
                self.rewrite(variant := document.part("variants", name))
                job["variants"][name] = variant.value
                document.places |= {("variants", name, *at): place for at, place in variant.places.items()}

    def rewrite_servers_and_model(self, job: dict[str, Any]) -> None:
        """A file of servers is not read into the job here, since it may hold secrets."""
        parts = [self._path(part) for part in _items(job.get("servers", {}))]
        for part in parts:
            for server in part.values() if isinstance(part, dict) else ():
                self._server(server)
        job["servers"] = parts if isinstance(job.get("servers"), list) else parts[0]
        self._model(job, "model")

    def _pin_place(self, document: Document, *address: str | int) -> None:
        """A prompt's files are found from its place, and one that "<<" brings in has none of its own."""
        section = document.value if len(address) == 1 else _items(document.value["tasks"])[int(address[1])]
        if address[-1] in section:
            document.places[address] = document.place(*address)

    def _output(self, output: Any) -> None:
        """The folder for one file a case ends where the path first varies, so no statement may lead."""
        self._paths(output, "template")
        is_per_case = isinstance(output, dict) and "each" in output and self._origin != "."
        if not (is_per_case and (first := _FIRST_TAG.match(str(output.get("path"))))):
            self._paths(output, "path")
        elif "vars" in first[1]:
            absolute = f'({first[1]} | string)[:1] in "/~" or ({first[1]} | string)[1:2] == ":"'
            output["path"] = f'{{{{ "" if {absolute} else {to_json(self._origin + "/")} }}}}{output["path"]}'
        else:
            output["path"] = posixpath.join(self._origin, output["path"])

    def _server(self, server: Any) -> None:
        self._paths(server, "script", "listing", "cwd", "sandbox")
        if isinstance(server, dict) and any(server.get(key) for key in ("command", "module", "script")):
            server.setdefault("cwd", DefaultFolder(self._origin))

    def _model(self, holder: dict[str, Any], key: str) -> None:
        model = holder.get(key)
        if isinstance(model, str):
            provider, _, file = self._variables.filled(model).partition(":")
            if provider == "local" and file and self._origin != ".":
                holder[key] = f"local:{self._path(file)}"
        elif isinstance(model, dict):
            self._model(model, "name")
            self._model(model, "fallback")
            self._paths(command := model.get("api_key"), "cwd")
            if isinstance(command, dict) and "command" in command:
                command.setdefault("cwd", DefaultFolder(self._origin))

    def _task(self, task: dict[str, Any]) -> None:
        self._model(task, "model")
        self._paths(task, "each")
        self._paths(task.get("each"), "file")
        if task.get("attach"):
            rewritten = [self._attachment(one) for one in _items(task["attach"])]
            task["attach"] = rewritten if isinstance(task["attach"], list) else rewritten[0]

    def _attachment(self, written: Any) -> Any:
        if isinstance(written, str) and "file" in AttachmentSpec.expand_shorthand(written):
            return self._path(written)
        self._paths(written, "file")
        return written

    def _paths(self, section: Any, *keys: str) -> None:
        for key in section.keys() & keys if isinstance(section, dict) else ():
            section[key] = self._path(section[key])

    def _path(self, written: Any) -> Any:
        if self._origin == "." or not isinstance(written, str) or not written.strip() or "://" in written:
            return written
        if written.startswith(CASE_DIR):
            return written
        if written.startswith(("{{", "{%")):
            return _UNLESS_ABSOLUTE.format(path=written, origin=self._origin) + written
        if is_absolute(self._variables.filled(written) if written.startswith("${") else written):
            return written
        return self._origin if written == "." else posixpath.join(self._origin, written)
