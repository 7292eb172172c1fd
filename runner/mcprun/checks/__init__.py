"""Whether an answer is a good one. These are pure functions of a case's events."""
