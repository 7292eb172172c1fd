import threading

import pytest

from mcprun.job.spec.presets import PRESETS
from support.provider import Provider


@pytest.fixture
def provider(monkeypatch):
    for preset in PRESETS.values():
        if preset.key_variable:
            monkeypatch.delenv(preset.key_variable, raising=False)  # the developer's own
    with Provider() as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=[0.01], daemon=True).start()
        yield endpoint
        endpoint.shutdown()
