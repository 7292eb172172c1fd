import pytest

from mcprun.job.spec.presets import PRESETS
from support.provider import Provider


@pytest.fixture
def provider(monkeypatch):
    for preset in PRESETS.values():
        if preset.key_variable:
            monkeypatch.delenv(preset.key_variable, raising=False)  # the developer's own
    with Provider().serving() as endpoint:
        yield endpoint
