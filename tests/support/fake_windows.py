"""Imports every module of the named packages as if on Windows, and prints their names.

The Windows code of libraries cannot load here. So a first pass loads them as they are, and only the
named packages are imported again once the POSIX names are gone.
"""

import importlib
import os
import pkgutil
import signal
import socket
import sys
import time

MODULES = "curses fcntl grp posix pty pwd readline resource syslog termios tty"
NAMES = {
    os: """
        O_CLOEXEC O_DIRECTORY O_NOFOLLOW O_NONBLOCK WNOHANG chown chroot fchmod fchown fdatasync fork
        forkpty getegid geteuid getgid getloadavg getpgid getpgrp getsid getuid killpg lockf mkfifo nice
        openpty pathconf pipe2 pread pwrite register_at_fork sched_getaffinity setgid setpgid setsid setuid
        statvfs sync sysconf ttyname uname wait wait4
    """,
    signal: """
        SIGALRM SIGCHLD SIGCONT SIGHUP SIGKILL SIGPIPE SIGQUIT SIGSTOP SIGTSTP SIGUSR1 SIGUSR2 SIGWINCH
        alarm pause pthread_kill pthread_sigmask setitimer siginterrupt sigwait
    """,
    socket: "AF_UNIX",
    time: "clock_gettime tzset",
}
EXTRAS = {"gguf", "ml_dtypes", "numpy", "safetensors", "temporalio", "xllamacpp"}  # `make test` goes without


def import_all(name):
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        return
    yield name
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if child.name != "__main__":  # which would start to serve
            yield from import_all(f"{name}.{child.name}")


def main(packages):
    names = [name for package in packages for name in import_all(package)]
    for name in names:
        del sys.modules[name]
    sys.modules.update(dict.fromkeys(MODULES.split()))
    for module, posix_only in NAMES.items():
        for name in posix_only.split():
            vars(module).pop(name, None)
    sys.platform = "win32"
    for name in names:
        importlib.import_module(name)
        print(name)


if __name__ == "__main__":
    main(sys.argv[1:])
