"""What to run when an optional part is not installed."""

import re
import shlex
import sys


def how_to_install(extra: str) -> str:
    """The end of a message, with a command that is right in any folder.

    It names the extra's own packages, since the folder, wheel or URL that mcp-run came from may be gone.
    """
    from importlib.metadata import distribution

    ours = distribution("mcp-run-jobs")
    marker = re.compile(rf"(.+?) *; *extra == ['\"]{extra}['\"]")
    packages = [found[1] for line in ours.requires or () if (found := marker.fullmatch(line))]
    if (ours.read_text("INSTALLER") or "").strip() == "uv":  # its environments have no pip
        installer = ["uv", "pip", "install", "--python", sys.executable]
    else:
        installer = [sys.executable, "-m", "pip", "install"]
    return "run: " + " ".join(map(_quoted, [*installer, *packages]))


def _quoted(word: str) -> str:
    if sys.platform == "win32":  # where cmd knows only double quotes
        return word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"'
    return shlex.quote(word)
