"""Hosts that are network namespaces, joined by a bridge and apart from the machine's own network."""

import socket
import subprocess
import sys
from contextlib import ExitStack

_SEND_LISTENER = """
import socket, sys
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
socket.send_fds(socket.socket(fileno=0), [b"."], [listener.fileno()])
"""


class Host:
    """A network namespace, which lasts as long as the processes in it. `stack` ends them."""

    def __init__(self, stack, unshare):
        self._stack, self.prefix = stack, []
        # This holds the namespace. It also ends when the tests are killed, since its input then closes.
        holder = self.start(*unshare, "sh", "-c", "echo ready; exec cat", stdin=subprocess.PIPE)
        assert holder.stdout.readline() == b"ready\n", "this test needs user and network namespaces"
        self.pid = holder.pid
        self.prefix = ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]
        self.ip("link set dev lo up")

    def start(self, *command, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        process = subprocess.Popen([*self.prefix, *map(str, command)], **pipes | options)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def ip(self, *commands):
        subprocess.run([*self.prefix, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def listen(self, port):
        """Returns a socket that listens on this host's loopback, for the test to serve."""
        ours, theirs = socket.socketpair()
        with ours, theirs:
            assert self.start(sys.executable, "-Sc", _SEND_LISTENER, port, stdin=theirs).wait() == 0
            return socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])


class Network(ExitStack):
    """The host `hub`, which has the bridge and `ADDRESS`, and the hosts that are plugged into it."""

    ADDRESS = "192.0.2.1"

    def __init__(self):
        super().__init__()
        self._hosts = []
        self.hub = Host(self, ["unshare", "--user", "--map-root-user", "--net"])
        self.hub.ip(
            "link add name bridge0 type bridge",
            f"address add {self.ADDRESS}/24 dev bridge0",
            "link set dev bridge0 up",
        )

    def add_host(self):
        host = Host(self, [*self.hub.prefix, "unshare", "--net"])
        self._hosts.append(host)
        self.hub.ip(
            f"link add name to{host.pid} type veth peer name eth0 netns {host.pid}",
            f"link set dev to{host.pid} master bridge0 up",
        )
        host.ip(f"address add 192.0.2.{len(self._hosts) + 1}/24 dev eth0", "link set dev eth0 up")
        return host

    def set_link(self, host, state):
        """Takes a host's link "down" or "up". Its connections are not told, as when a cable is pulled."""
        self.hub.ip(f"link set dev to{host.pid} {state}")
