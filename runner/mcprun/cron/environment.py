"""The environment that a job has under cron: what our line records, and what cron itself gives."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from mcprun.cron.crontab import command, settings_in
from mcprun.errors import CrontabError
from mcprun.job.plan import Job
from mcprun.parsing.env_file import read_dotenv
from mcprun.secrets import embedded_secrets, is_credential

_PATH_VARIABLES = ("MCP_RUN_CACHE", "XDG_CACHE_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR")
_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
_OTHER_VARIABLES = ("TZ", "MCP_RUN_LOCK_WAIT", *_PROXIES, *map(str.lower, _PROXIES))
_TEMPORAL_PATH_VARIABLES = (
    "XDG_CONFIG_HOME",  # where temporal.toml is
    "TEMPORAL_CONFIG_FILE",
    *(f"TEMPORAL_TLS_{name}_PATH" for name in ("SERVER_CA_CERT", "CLIENT_CERT", "CLIENT_KEY")),
)
_TEMPORAL_OTHER_VARIABLES = (
    *(f"TEMPORAL_{name}" for name in ("NAMESPACE", "TASK_QUEUE", "PROFILE", "TLS", "TLS_SERVER_NAME")),
    *("MCP_RUN_WORKER_SILENCE", "MCP_RUN_WORKER_WAIT"),
)
_TEMPORAL_CREDENTIAL = re.compile(r"TEMPORAL_(API_KEY|TLS_\w+_DATA|GRPC_META_\w+)")


def settings_to_record(home: Path, jobs: Sequence[Job]) -> tuple[dict[str, str], list[str]]:
    """What the runner itself reads from the environment; and a note on each variable that is left out."""
    on_temporal = any(job.frozen.site for job in jobs)
    paths = _PATH_VARIABLES + (_TEMPORAL_PATH_VARIABLES if on_temporal else ())
    others = _OTHER_VARIABLES + (_TEMPORAL_OTHER_VARIABLES if on_temporal else ())
    given = {name: value for name, value in os.environ.items() if value}
    wanted = {"PATH": _clean_search_path(given.get("PATH", os.defpath)), "MCP_RUN_HOME": str(home)}
    wanted |= {"PYTHONPATH": _clean_search_path(given["PYTHONPATH"])} if "PYTHONPATH" in given else {}
    wanted |= {name: str(Path(given[name]).absolute()) for name in paths if name in given}
    extra = {name: given[name] for name in others if name in given}
    secret = [name for name, value in extra.items() if _holds_secret(value, jobs)]
    notes = [
        f"{name} holds a secret, so it is left out of the line, and cron will not have it." for name in secret
    ]
    notes += [
        f"{name} may hold a secret, so it is left out of the line; for cron, set it in temporal.toml."
        for name in given
        if on_temporal and _TEMPORAL_CREDENTIAL.fullmatch(name)
    ]
    return wanted | {name: value for name, value in extra.items() if name not in secret}, notes


def _clean_search_path(search_path: str) -> str:
    """Drop the entries that would only lengthen the line, or mean another folder under cron."""
    entries = dict.fromkeys(search_path.split(os.pathsep))
    return os.pathsep.join(each for each in entries if os.path.isabs(each) and os.path.exists(each))  # noqa: PTH110, PTH117


def _holds_secret(value: str, jobs: Sequence[Job]) -> bool:
    known = any(job.redactor.text(value) != value for job in jobs)
    return known or "@" in value or any(embedded_secrets(value, is_credential))


def given_by_cron(from_crontab: Mapping[str, str]) -> dict[str, str]:
    if sys.platform == "win32":  # for mypy: `schedule` has refused by now
        raise CrontabError("Windows has no cron")
    import pwd

    try:
        user = pwd.getpwuid(os.getuid())
    except KeyError:
        raise CrontabError(f"user {os.getuid()} has no entry in passwd, and cron needs one; add it") from None
    env = {"SHELL": "/bin/sh", "PATH": "/usr/bin:/bin", "HOME": user.pw_dir}
    return _from_pam() | env | dict(from_crontab) | {"LOGNAME": user.pw_name}


def _from_pam() -> dict[str, str]:
    """Debian's cron reads these files through pam_env."""
    settings: dict[str, str] = {}
    for file in ("/etc/environment", "/etc/default/locale"):
        with suppress(OSError):
            if b"pam_env" in Path("/etc/pam.d/cron").read_bytes():
                settings |= settings_in(os.fsdecode(Path(file).read_bytes()).splitlines())
    return settings


def differences(job: Job, env: Mapping[str, str]) -> Iterator[str]:
    """A line for each of the job's variables that cron would see otherwise. It shows no value."""
    under_cron = read_dotenv(job.path.parent).values | dict(env)
    for name, value in sorted(job.variables.items()):
        if name == "PATH" or (value or None) == (under_cron.get(name) or None):
            continue
        if name in env:
            what = "is set to another value"
            fix = "make the two agree, or use another name and put it in .env"
        elif name in under_cron:
            what, fix = "would have its value from .env, which differs", "change .env, or unset it here"
        else:
            what, fix = "would not be set", "put it in .env beside the job"
        yield f"{job.path}: under cron, {name} {what}; {fix}"


def check_under_cron(args: Sequence[str], settings: Mapping[str, str], env: Mapping[str, str]) -> int:
    """Run `check` as cron would start it, and give its exit code. What it finds goes to stderr."""
    try:
        checked = subprocess.run(
            [env["SHELL"], "-c", command(settings, "check", *args)],
            cwd=env["HOME"],
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
    except OSError as error:
        raise CrontabError(f"cron could not use {error.filename}: {error.strerror}; check it") from None
    sys.stderr.write(checked.stdout.decode(errors="replace"))
    return checked.returncode
