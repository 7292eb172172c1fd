"""Follows a page of the manual as its reader would: saves its files, runs its commands, checks its output."""

import re
import shlex
import subprocess

import yaml

from support.project import ROOT

_BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)```", re.DOTALL)
_FILE = re.compile(r"(?i)(save this as|add this to the end of) `([^`]+)`:$")
_VARYING = re.compile(r"\b[0-9a-f]{10}\b|\d+ tokens in, \d+|([\d,]+ +)?(\dm )?[\d.]+m?s\b")


def blocks_of(page, heading=None):
    """The code blocks of a page or of one section, each with the line before it and its language."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    return _BLOCK.findall(text.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else text)


def follow(project, blocks):
    """Does what the blocks say, on the scripted model. A `text` block shows the last commands' output."""
    printed = ""
    for lead, language, text in blocks:
        if language == "sh":
            printed = "".join(_run(project, line) for line in text.splitlines())
        elif language == "text":
            _assert_shown(text, printed)
        else:
            verb, name = _FILE.search(lead).groups()
            before = project.read(name) if verb.lower().startswith("add") else ""
            model = yaml.safe_dump(project.model, default_flow_style=True).strip()
            project.write(name, before + text.replace("model: local", f"model: {model}"))
    return printed


def _run(project, line):
    """Runs one line, which must exit with 0 unless its comment says otherwise."""
    program, *args = shlex.split(line.replace("< /dev/null", ""), comments=True)
    if program == "mcp-run":
        ran = project.command(*args)
        code, printed = ran.code, ran.err + ran.out
    else:
        ran = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8")
        code, printed = ran.returncode, ran.stderr + ran.stdout
    expected = re.search(r"# exits with (\d)", line)
    assert code == (int(expected[1]) if expected else 0), f"{line}\n{printed}"
    return printed


def _assert_shown(shown, printed):
    """Each line must have been printed, apart from run ids, tokens, times and spacing. `…` is any text."""

    def outline(text):
        return re.sub(r" +", " ", _VARYING.sub("0", text))

    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, outline(line.strip()).split("…")))
        assert re.search(pattern, outline(printed)), f"{line!r} is not in:\n{printed}"
