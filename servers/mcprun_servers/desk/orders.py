"""The orders, and the ledger: one line for each cancellation or refund, with the money paid back."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mcp.server.mcpserver.exceptions import ToolError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS about (note TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, product TEXT, status TEXT, paid_cents INTEGER);
CREATE TABLE IF NOT EXISTS ledger (
    id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, action TEXT, cents INTEGER,
    at TEXT DEFAULT CURRENT_TIMESTAMP
);
INSERT OR IGNORE INTO about VALUES ('Sample data. Nobody placed these orders.');
INSERT OR IGNORE INTO orders VALUES
    (1001, 'Desk Lamp', 'processing', 3400),
    (1002, 'Rain Jacket', 'shipped', 8400),
    (1003, 'Water Bottle', 'delivered', 1800),
    (1004, 'Espresso Maker', 'delivered', 11900);
"""


@dataclass(frozen=True)
class Order:
    """One order, with what was paid and refunded."""

    product: str
    status: str
    paid_cents: int
    refunded_cents: int

    @property
    def refundable_cents(self) -> int:
        return self.paid_cents - self.refunded_cents


class Orders:
    """The orders and the ledger, in a SQLite file."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        with closing(sqlite3.connect(path)) as db:
            db.executescript(_SCHEMA)

    def get(self, order_id: int) -> Order:
        with self._transaction() as db:
            return _find(db, order_id)

    def cancel(self, order_id: int) -> int:
        """Returns the cents that are paid back."""
        with self._transaction() as db:
            order = _find(db, order_id)
            if order.status != "processing":
                raise ToolError(f"Order {order_id} cannot be cancelled: it is already {order.status}.")
            db.execute("UPDATE orders SET status = 'cancelled' WHERE id = ?", (order_id,))
            _record(db, order_id, "cancel", order.refundable_cents)
            return order.refundable_cents

    def refund(self, order_id: int, cents: int) -> None:
        with self._transaction() as db:
            left = _find(db, order_id).refundable_cents
            if cents > left:
                raise ToolError(f"Order {order_id} has only ${left / 100:.2f} left to refund.")
            _record(db, order_id, "refund", cents)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path)) as db, db:
            # Locked before the first read, so that two refunds cannot both see the same balance.
            db.execute("BEGIN IMMEDIATE")
            yield db


def _find(db: sqlite3.Connection, order_id: int) -> Order:
    query = """
        SELECT product, status, paid_cents,
               (SELECT ifnull(sum(cents), 0) FROM ledger WHERE order_id = orders.id)
        FROM orders WHERE id = ?
    """
    if row := db.execute(query, (order_id,)).fetchone():
        return Order(*row)
    raise ToolError(f"There is no order {order_id}.")


def _record(db: sqlite3.Connection, order_id: int, action: str, cents: int) -> None:
    db.execute("INSERT INTO ledger (order_id, action, cents) VALUES (?, ?, ?)", (order_id, action, cents))
