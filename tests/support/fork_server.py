"""A stand-in for `python`, which forks a process that has already imported the MCP SDK and the runner.

It runs `SCRIPT ARGS` and `[-P] -m MODULE ARGS`. Anything else goes to the real Python.
"""

import gc
import importlib
import marshal
import os
import runpy
import shlex
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path

PRELOADED = ["mcp.server", "mcprun.cli.foreground", "anyio._backends._asyncio"]
CLIENT = str(Path(__file__).with_name("fork_client.py"))
LAUNCHER = """#!/bin/sh
case "$1" in -m | -P | *.py) exec {client} "$@" ;; esac
exec {python} "$@"
"""


@contextmanager
def open_fork_server():
    """Yields the path of the stand-in."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        address, launcher = f"{folder}/socket", Path(folder, "python")
        listener.bind(address)
        listener.listen()
        client = shlex.join([sys.executable, "-S", "-P", CLIENT, address])
        launcher.write_text(LAUNCHER.format(client=client, python=shlex.quote(sys.executable)))
        launcher.chmod(0o700)
        with subprocess.Popen([sys.executable, "-P", __file__], stdin=listener) as process:
            listener.close()
            try:
                yield str(launcher)
            finally:
                process.kill()


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    """Accepts clients on its standard input, for as long as its parent lives."""

    def __init__(self):
        super().__init__(None, Handler, bind_and_activate=False)
        self.socket, self._parent = socket.socket(fileno=os.dup(0)), os.getppid()

    def service_actions(self):
        super().service_actions()
        if os.getppid() != self._parent:
            sys.exit()


class Handler(socketserver.StreamRequestHandler):
    """Takes the place of one client, in the forked process."""

    def handle(self):
        for number, stream in enumerate(socket.recv_fds(self.request, 1, 3)[1]):
            os.dup2(stream, number)
            os.close(stream)
        sys.stdin, sys.stdout, sys.stderr = os.fdopen(0), os.fdopen(1, "w"), os.fdopen(2, "w", 1)
        args, folder, env = marshal.load(self.rfile)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(env)
        threading.Thread(target=self._end_with_client, daemon=True).start()
        code = exit_code_of(args)
        sys.stdout.flush()
        sys.stderr.flush()
        self.request.sendall(b"%d" % code)
        os._exit(code)

    def _end_with_client(self):
        with suppress(OSError):
            self.request.recv(1)
        os._exit(1)


def exit_code_of(args):
    """Runs what Python would run with these arguments."""
    try:
        match args:
            case ["-P", "-m", *argv] | ["-m", *argv]:
                sys.argv = argv
                runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
            case _:
                sys.argv = args
                runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        if not isinstance(ending.code, str):
            return ending.code or 0
        print(ending.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    server = Server()
    gc.disable()
    for name in PRELOADED:
        importlib.import_module(name)
    gc.freeze()
    gc.enable()
    server.serve_forever()
