"""Property tests that try the same examples each time."""

from hypothesis import HealthCheck, settings


def seeded(examples):
    return settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=examples,
        suppress_health_check=[HealthCheck.too_slow],
    )
