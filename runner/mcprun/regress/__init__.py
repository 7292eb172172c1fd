"""Regression tests of tool descriptions: variants, verdicts, blame, tuning and lint."""

# The options' defaults and bounds stand here, since `--help` must not import the rest.
PROPOSALS = 6
PROOF_ROWS = 20
RANGES: dict[str, tuple[int, int | None]] = {"repeat": (1, 1000), "proposals": (0, 100), "rows": (4, None)}
