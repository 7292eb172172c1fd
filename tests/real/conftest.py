import pytest

from mcprun.models.local.serve import built_in_model


@pytest.fixture(scope="session")
def gguf():
    """The built-in model, downloaded if this machine does not have it yet."""
    return built_in_model()
