"""A stand-in for the `crontab` program, so that no test touches the user's own table."""

import os

CRONTAB = """#!/bin/sh
table="$0.txt"
[ -e "$0.broken" ] && { cat "$0.broken" >&2; exit 1; }
[ "$1" = - ] && exec cat > "$table"
[ -e "$table" ] && exec cat "$table"
echo "no crontab for you" >&2
exit 1
"""


def install_crontab(tmp_path, monkeypatch):
    """Puts the program first on PATH, and returns the file that it keeps the table in."""
    program = tmp_path / "bin" / "crontab"
    program.parent.mkdir()
    program.write_text(CRONTAB)
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.defpath}")
    return program.with_suffix(".txt")
