"""A server's `sandbox` folder: what it holds, whether it is safe to copy, and which tasks may use it."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from mcprun.errors import JobError, Locator, SandboxError
from mcprun.job.plan import Server, Task
from mcprun.parsing.files import real_path


def sandbox_entries(folder: Path) -> Iterator[Path]:
    """All that is in the folder, parents first and in a fixed order.

    Raises `SandboxError` for anything through which a write to a copy would reach other files.
    """

    def walk(parent: Path) -> Iterator[Path]:
        for path in sorted(parent.iterdir()):
            _check_entry(path, folder)
            yield path
            if path.is_dir() and not path.is_symlink():
                yield from walk(path)

    try:
        yield from walk(folder)
    except OSError as error:
        raise SandboxError(f"cannot read {error.filename}: {error.strerror}") from None


def _check_entry(path: Path, folder: Path) -> None:
    fix = "so a write could change the original; put a copy in its place"
    if not real_path(path).is_relative_to(folder):
        raise SandboxError(f"{path} is a link that leads outside the sandbox, {fix}")
    if not (path.is_symlink() or path.is_dir() or path.is_file()):
        raise SandboxError(f"{path} is no file or folder, and cannot be copied; remove it")
    if path.name == ".git" and path.is_file():  # as in a worktree or a submodule
        target = Path(os.fsdecode(path.read_bytes()).removeprefix("gitdir:").strip())
        if target.is_absolute() or not Path(os.path.normpath(path.parent / target)).is_relative_to(folder):
            raise SandboxError(f"{path} leads to a repository outside the sandbox's copy, {fix}")


def link_target(link: Path) -> str:
    """Where a link leads, as a relative path, so that its copy stays within the folder's copy."""
    return os.path.relpath(real_path(link), link.parent)


def check_sandbox(folder: Path, place: Locator) -> None:
    if not os.path.isdir(folder):  # noqa: PTH112 (Path raises where a name is too long)
        raise JobError(place(), f"there is no folder {folder}; paths are relative to the job file")
    try:
        for _ in sandbox_entries(folder):
            pass
    except SandboxError as error:
        raise JobError(place(), str(error)) from None


def check_sandbox_use(task: Task, servers: Mapping[str, Server], place: Locator) -> None:
    """Refuse what cannot work on copies that last for one case, and a `verify` that has no one copy."""
    folders = {name: servers[name].sandbox for name in task.servers if servers[name].sandbox}
    if name := next(iter(folders), None):
        if task.spec.once:
            problem = (
                f'"once" would remember work on a copy that is thrown away, since "{name}" has a sandbox'
            )
            raise JobError(place("once"), f'{problem}; remove "once", or leave that server out of this task')
        if task.model and task.model.batch:
            problem = f'a case cannot keep its sandbox of "{name}" while it waits for a batch'
            raise JobError(place(), f'{problem}; remove "batch", or leave that server out of this task')
    if task.spec.expect and task.spec.expect.verify and len(set(folders.values())) != 1:
        fix = (
            f'{" and ".join(folders)} have different ones; give them one folder, or set the task\'s "servers"'
            if folders
            else 'this task has none; give one of its servers a "sandbox"'
        )
        raise JobError(place("expect", "verify"), f'"verify" runs in the copy of a sandbox, and {fix}')
