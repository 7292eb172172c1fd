"""Has `fork_server` run Python with this process's arguments, folder, environment and standard streams."""

import marshal
import os
import socket
import sys

address, *args = sys.argv[1:]
with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(address)
    socket.send_fds(connection, [b"."], [0, 1, 2])
    connection.sendall(marshal.dumps((args, os.getcwd(), dict(os.environ))))  # noqa: PTH109
    exit_code = connection.makefile("rb").read()
sys.exit(int(exit_code or 1))
