"""A made-up online shop, with a SQLite database of sample sales."""
