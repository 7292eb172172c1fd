import pytest

from support.http_server import HttpMcpServer


@pytest.fixture
def serve():
    """Starts servers on loopback, and stops them after the test."""
    started = []
    yield lambda *args, **options: started.append(HttpMcpServer(*args, **options)) or started[-1]
    for remote in started:
        remote.stop()
