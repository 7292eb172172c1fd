"""Sample code for code_search.yaml: a page cache."""

import redis


def cached_page(url: str) -> bytes | None:
    client = redis.Redis()
    try:
        return client.get(url)
    finally:
        client.close()
