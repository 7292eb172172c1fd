"""The shop's database. Asking about a month fills it in, with the twelve before it."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from mcprun_servers.shop.sample import PRODUCTS, order_lines

_SCHEMA = """
CREATE TABLE IF NOT EXISTS about (note TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS months (month TEXT PRIMARY KEY, seed INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price_cents INTEGER);
CREATE TABLE IF NOT EXISTS order_lines (
    month TEXT, order_id INTEGER, day TEXT, region TEXT, product_id INTEGER REFERENCES products,
    quantity INTEGER, amount_cents INTEGER,
    PRIMARY KEY (month, order_id, product_id)
) WITHOUT ROWID;
INSERT OR IGNORE INTO about VALUES ('Sample data, generated from a seed. No real shop made these sales.');
"""


def months_before(month: str, count: int) -> str:
    year, index = divmod(int(month[:4]) * 12 + int(month[5:]) - 1 - count, 12)
    return f"{year:04}-{index + 1:02}"


class Sales:
    """The sample sales, in a SQLite file."""

    def __init__(self, path: Path, seed: int) -> None:
        self._path, self._seed = path, seed
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(self._connect()) as db, db:
            db.executescript(_SCHEMA)
            products = [
                (n, product.name, product.category, product.price_cents) for n, product in enumerate(PRODUCTS)
            ]
            db.executemany("INSERT OR IGNORE INTO products VALUES (?, ?, ?, ?)", products)
            if db.execute("SELECT 1 FROM months WHERE seed != ?", (seed,)).fetchone():
                raise SystemExit(f"{path} was made from another seed; name another --database")

    def cover(self, month: str) -> None:
        # One transaction, so that servers which share the file never see half a month.
        with closing(self._connect()) as db, db:
            for earlier in (months_before(month, count) for count in range(13)):
                if db.execute("INSERT OR IGNORE INTO months VALUES (?, ?)", (earlier, self._seed)).rowcount:
                    lines = ((earlier, *line) for line in order_lines(self._seed, earlier))
                    db.executemany("INSERT INTO order_lines VALUES (?, ?, ?, ?, ?, ?, ?)", lines)

    def totals(self, month: str, by: str = "month") -> dict[str, Any]:
        """Revenue in cents and orders for each value of a column, the highest revenue first."""
        query = f"""
            SELECT {by}, sum(amount_cents) AS cents, count(DISTINCT order_id) AS orders
            FROM order_lines JOIN products ON products.id = product_id
            WHERE month = ? GROUP BY 1 ORDER BY 2 DESC
        """
        with closing(self._connect()) as db:
            db.row_factory = sqlite3.Row
            return {row[0]: row for row in db.execute(query, (month,))}

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, timeout=60)
