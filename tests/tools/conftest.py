import pytest

from support.remote import Remote


@pytest.fixture
def serve():
    """Starts servers on loopback, and stops them after the test."""
    started = []
    yield lambda *args, **options: started.append(Remote(*args, **options)) or started[-1]
    for remote in started:
        remote.stop()
