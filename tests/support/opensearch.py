"""A real OpenSearch on loopback, with all its files in a temporary folder."""

import json
import os
import pwd
import shutil
import subprocess
import tempfile
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from support.programs import from_conda_forge
from support.project import wait_until

SETTINGS = {
    "network.host": "127.0.0.1",
    "http.port": 0,
    "transport.port": 0,
    "node.portsfile": "true",
    "discovery.type": "single-node",
    "cluster.routing.allocation.disk.threshold_enabled": "false",
}


@contextmanager
def opensearch():
    """Yields its URL."""
    installed = from_conda_forge("opensearch=3.5.0").parent
    # It refuses to run as root, and another user can reach neither root's cache nor pytest's folders.
    user = pwd.getpwnam("nobody") if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="opensearch-") as name:
        folder = Path(name)
        home = shutil.copytree(installed / "libexec/opensearch", folder / "home")
        shutil.copytree(installed / "lib", folder / "lib", symlinks=True)
        (home / "plugins").mkdir(exist_ok=True)
        if user:
            subprocess.run(["chown", "-hR", str(user.pw_uid), folder], check=True)
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [home / "bin/opensearch", *(f"-E{key}={value}" for key, value in SETTINGS.items())],
                cwd=home,
                env={
                    "PATH": os.defpath,
                    "OPENSEARCH_JAVA_HOME": str(folder / "lib/jvm"),
                    "OPENSEARCH_JAVA_OPTS": "-Xms256m -Xmx256m -XX:TieredStopAtLevel=1",
                    "OPENSEARCH_TMPDIR": name,
                },
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **({"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}),
            )
        try:
            ports = home / "logs/http.ports"
            wait_until(lambda: ports.exists() or process.poll() is not None, 300)
            assert ports.exists(), (folder / "log").read_text()
            url = f"http://{ports.read_text().split()[0]}"
            request(f"{url}/_cluster/health?wait_for_status=yellow&timeout=120s")
            yield url
        finally:
            process.kill()
            process.wait()


def request(url, body=None):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, body, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)
