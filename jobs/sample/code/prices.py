"""Sample code for code_search.yaml: a price formatter."""


def dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"
