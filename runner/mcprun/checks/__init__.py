"""Whether an answer is a good one. All but the judge are pure functions of a case's events."""
