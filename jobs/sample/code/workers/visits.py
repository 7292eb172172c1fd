"""Sample code for code_search.yaml: a visit counter."""

import redis


def count_visit(page: str) -> int:
    client = redis.Redis()
    return client.incr(page)
