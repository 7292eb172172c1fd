"""Trying changes to a job: `test` in testing.py, `tune` in tuning.py and `optimize` in optimizing.py.

All three sample through experiment.py. The lint of tools and the drafting of a suite are here too.
"""

# The options' defaults and bounds stand here, since `--help` must not import the rest.
PROPOSALS = 6
PROOF_ROWS = 20
RANGES: dict[str, tuple[int, int | None]] = {"repeat": (1, 1000), "proposals": (0, 100), "rows": (4, None)}
