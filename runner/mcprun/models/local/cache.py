"""The built-in model's file: downloaded and converted once, by whichever run comes first."""

import os
import shutil
import sys
from pathlib import Path

import platformdirs
from filelock import FileLock

REPOSITORY = "ibm-granite/granite-4.0-350m"
REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
FILES = ("config.json", "tokenizer.json", "chat_template.jinja", "model.safetensors")


def built_in_model() -> Path:
    folder = Path(os.environ.get("MCP_RUN_CACHE") or platformdirs.user_cache_dir("mcp-run", appauthor=False))
    file = folder / f"granite-4.0-350m-{REVISION[:8]}-q8_0.gguf"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "build.lock"):
            if not file.exists():
                _build(file, folder / "building")
    return file


def _build(file: Path, workshop: Path) -> None:
    """The file gets its name only once it is whole. An interrupted build leaves just the workshop."""
    from huggingface_hub import hf_hub_download

    from mcprun.models.local.granite import convert

    shutil.rmtree(workshop, ignore_errors=True)
    print(f"Downloading {REPOSITORY} (705 MB) to {file.parent}. This happens once.", file=sys.stderr)
    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=workshop)
    except Exception as error:
        fix = "check the network, or set HF_ENDPOINT to a mirror of Hugging Face"
        raise OSError(f"cannot download {REPOSITORY}: {str(error).partition(chr(10))[0]}; {fix}") from None
    print("Converting it for llama.cpp.", file=sys.stderr)
    convert(workshop, built := workshop / file.name)
    with built.open("r+b") as whole:
        os.fsync(whole.fileno())
    built.replace(file)
    shutil.rmtree(workshop)
