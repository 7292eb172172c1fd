"""A made-up shop's orders and refunds desk, with a ledger of all that it does."""
