"""Regression tests of tool descriptions: variants, verdicts, blame, tuning and lint."""
