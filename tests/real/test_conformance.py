"""The official MCP conformance suite's client scenarios, through our own connection code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.programs import from_conda_forge, from_npm

DRIVER = Path(__file__).with_name("conformance_driver.py")
PASSING = [
    *("initialize", "tools_call", "elicitation-sep1034-client-defaults", "sse-retry"),
    *(f"auth/metadata-{name}" for name in ("default", "var1", "var2", "var3")),
    *(
        f"auth/scope-{name}"
        for name in ("from-www-authenticate", "from-scopes-supported", "omitted-when-undefined")
    ),
    *("auth/scope-step-up", "auth/scope-retry-limit", "auth/basic-cimd", "auth/pre-registration"),
    *(f"auth/token-endpoint-auth-{name}" for name in ("basic", "post", "none")),
    *("auth/2025-03-26-oauth-endpoint-fallback", "auth/resource-mismatch"),
    *("auth/offline-access-scope", "auth/offline-access-not-supported"),
    *("auth/client-credentials-jwt", "auth/client-credentials-basic", "auth/cross-app-access-complete-flow"),
]
WRONG_ISSUER = "auth/2025-03-26-oauth-metadata-backcompat"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a network namespace")


def suite(folder, *args):
    """Its mock servers listen on every interface, so it gets a network in which loopback is the only one."""
    command = from_npm("@modelcontextprotocol/conformance@0.1.16") / "conformance"
    path = os.pathsep.join([str(from_conda_forge("nodejs=22")), os.environ["PATH"], "/usr/sbin"])
    return subprocess.run(
        ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", command, *args],
        env=os.environ | {"PATH": path},
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )


def scenario(folder, name):
    return suite(folder, "client", "--command", f"{sys.executable} {DRIVER}", "--scenario", name)


def test_every_scenario_is_run(tmp_path):
    listed = re.findall(r"^  - (\S+)", suite(tmp_path, "list", "--client").stdout, re.MULTILINE)
    assert sorted(listed) == sorted([*PASSING, WRONG_ISSUER])


@pytest.mark.parametrize("name", PASSING)
def test_a_scenario_passes(tmp_path, name):
    ran = scenario(tmp_path, name)
    assert ran.returncode == 0 and "Traceback" not in ran.stdout, ran.stdout


def test_the_one_scenario_that_fails_names_an_issuer_other_than_itself(tmp_path):
    """RFC 8414, section 3.3, forbids the use of such metadata, and the SDK holds to that."""
    ran = scenario(tmp_path, WRONG_ISSUER)
    assert ran.returncode == 1
    assert re.search(r"metadata for '(http://localhost:\d+)' has a different issuer, '\1/oauth'", ran.stdout)
