"""What a task puts before the model: its prompts, turn by turn, and its attachments."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from mcprun.errors import JobError, Locator, SourceLocation, suggestion
from mcprun.job.names import require_known
from mcprun.job.spec.job import AttachmentSpec, PromptSpec
from mcprun.parsing.files import resolve_path
from mcprun.templating.template import Scope, Template

MAX_ATTACHMENT_BYTES = 20 << 20


@dataclass(frozen=True)
class TextPrompt:
    """A prompt that is written in the job, or in a file that it names."""

    template: Template

    def templates(self) -> list[Template]:
        return [self.template]

    def text(self, scope: Scope) -> str:
        return "".join(self.parts(scope))

    def parts(self, scope: Scope) -> list[str]:
        if not any(map(str.strip, parts := self.template.parts(scope))):
            fix = 'fill it in, or skip it with "when"'
            raise JobError(self.template.place, f"the prompt comes out blank; {fix}")
        return parts


@dataclass(frozen=True)
class ServerPrompt:
    """A prompt that an MCP server provides."""

    server: str
    name: str
    args: dict[str, Template]

    def templates(self) -> list[Template]:
        return list(self.args.values())

    def arguments(self, scope: Scope) -> dict[str, str]:
        return {name: template.text(scope) for name, template in self.args.items()}

    def text(self, scope: Scope) -> str:
        """What the job itself contributes."""
        return "\n".join(self.arguments(scope).values())


@dataclass(frozen=True)
class Attachment:
    """A file, or with `server`, a resource."""

    name: Template
    server: str | None
    folder: Path

    def is_within_reach(self, path: Path, *, also_as_written: bool) -> bool:
        """Whether it is in the job's folder, or perhaps in one that the name begins with, and not hidden."""
        written = self.name.source.partition("{")[0].rpartition("/")
        folders = [self.folder, self.name.place.file.parent]  # the second may be that of a base
        if also_as_written:
            folders.append(resolve_path(self.folder, written[0] + written[1]))
        real = path.resolve()
        return any(
            real.is_relative_to(folder) and not any(part[0] == "." for part in real.relative_to(folder).parts)
            for folder in map(Path.resolve, folders)
        )

    def path(self, scope: Scope) -> Path:
        path = resolve_path(self.folder, self.name.text(scope))
        if not os.path.isfile(path):  # noqa: PTH113 (Path raises where a name is too long)
            raise JobError(self.name.place, f"there is no file {path}; paths are relative to the job file")
        if path.stat().st_size > MAX_ATTACHMENT_BYTES:
            problem = f"{path} is over {MAX_ATTACHMENT_BYTES >> 20} MB; attach a part of it"
            raise JobError(self.name.place, problem)
        return path


def compile_prompt(
    servers: Collection[str],
    template: Callable[[str, SourceLocation], Template],
    spec: PromptSpec,
    place: Locator,
) -> TextPrompt | ServerPrompt:
    """`template` compiles a text together with the files that it includes."""
    if spec.source is None:
        return TextPrompt(template(spec.text or "", place("text")))
    server = max((name for name in servers if spec.source.startswith(f"{name}.")), key=len, default=None)
    if server is None:
        fix = suggestion(spec.source.partition(".")[0], servers)
        raise JobError(place("from"), f'write "from" as server.prompt; for the server, {fix}')
    args = {name: Template(text, place("args", name, "text")) for name, text in spec.args.items()}
    return ServerPrompt(server, spec.source.removeprefix(f"{server}."), args)


def compile_attachment(
    spec: AttachmentSpec, own: Sequence[str], servers: Collection[str], folder: Path, place: SourceLocation
) -> Attachment:
    """`own` are the task's servers. A resource that names none is from its only one, or the job's."""
    if spec.uri is None:
        return Attachment(Template(spec.file or "", place), None, folder)
    candidates = [spec.server] if spec.server else list(own or servers)
    if len(candidates) != 1:
        raise JobError(place, f'say which server has this resource: {{server: …, uri: "{spec.uri}"}}')
    require_known("server", candidates[0], servers, place)
    return Attachment(Template(spec.uri, place), candidates[0], folder)
