"""The process that serves a local model on loopback.

It reads one line of JSON, answers with one that holds its URL or an error, and exits when its input
ends, so that it cannot outlive the runner.
"""

import json
import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import platformdirs
import xllamacpp
from filelock import FileLock

from mcprun.models.local import CONTEXT, SLOTS

REPOSITORY = "ibm-granite/granite-4.0-350m"
REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
FILES = ("config.json", "tokenizer.json", "chat_template.jinja", "model.safetensors")


def main() -> None:
    request = json.loads(sys.stdin.readline())
    answers = os.fdopen(os.dup(1), "w")
    # On Windows, NumPy's import hangs while a thread reads stdin, so the pipe moves out of that place.
    watcher = threading.Thread(target=_exit_with_runner, args=[os.dup(0), request["slots"]], daemon=True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    watcher.start()
    try:
        server = _serve(
            Path(request["file"]) if request["file"] else built_in_model(), request["key"], request["slots"]
        )
    except Exception as error:
        print(json.dumps({"error": str(error)}), file=answers, flush=True)
        os._exit(1)
    print(json.dumps({"url": server.listening_address}), file=answers, flush=True)
    watcher.join()


def _exit_with_runner(pipe: int, slot_files: str) -> None:
    os.read(pipe, 1)
    shutil.rmtree(slot_files, ignore_errors=True)
    os._exit(0)


def _serve(file: Path, key: str, slot_files: str) -> Any:
    with file.open("rb") as model:
        if model.read(4) != b"GGUF":
            raise ValueError(f"{file} is not a GGUF file")
    params = xllamacpp.CommonParams()
    params.model.path = str(file)
    params.hostnames, params.api_keys, params.ui = ["127.0.0.1"], [key], False
    params.endpoint_slots, params.slot_save_path = True, slot_files + os.sep
    params.n_parallel, params.n_ctx, params.use_jinja = SLOTS, SLOTS * CONTEXT, True
    params.cache_ram_mib = 512
    params.sampling.temp = 0  # a small model errs least so; the job's `params` can raise it
    params.verbosity = 1  # errors only
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        try:
            return xllamacpp.Server(params)
        except Exception as error:
            log.seek(0)
            lines = log.read().decode("utf-8", "replace").strip().splitlines()
            raise ValueError(f"cannot load {file}: {lines[0] if lines else error}") from None


def built_in_model() -> Path:
    folder = Path(os.environ.get("MCP_RUN_CACHE") or platformdirs.user_cache_dir("mcp-run", appauthor=False))
    file = folder / f"granite-4.0-350m-{REVISION[:8]}-q8_0.gguf"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "build.lock"):
            if not file.exists():
                _build(file, folder / "building")
    return file


def _build(file: Path, build_dir: Path) -> None:
    """Download and convert the model. The file gets its name only once it is complete."""
    from huggingface_hub import hf_hub_download

    from mcprun.models.local.convert import convert

    shutil.rmtree(build_dir, ignore_errors=True)
    print(f"Downloading {REPOSITORY} (705 MB) to {file.parent}. This happens once.", file=sys.stderr)
    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=build_dir)
    except Exception as error:
        fix = "check the network, or set HF_ENDPOINT to a mirror of Hugging Face"
        raise OSError(f"cannot download {REPOSITORY}: {str(error).partition(chr(10))[0]}; {fix}") from None
    print("Converting it for llama.cpp.", file=sys.stderr)
    convert(build_dir, built := build_dir / file.name)
    with built.open("r+b") as whole:
        os.fsync(whole.fileno())
    built.replace(file)
    shutil.rmtree(build_dir)


if __name__ == "__main__":
    main()
