"""The sample data. A month's orders follow from the seed and the month alone."""

import calendar
import math
import random
from collections.abc import Iterator
from typing import Literal, NamedTuple

Category = Literal["Electronics", "Kitchen", "Outdoor", "Toys"]
REGIONS = {"North": 30, "South": 22, "East": 27, "West": 21}  # with their usual shares of the orders


class Product(NamedTuple):
    """One product of the catalogue."""

    name: str
    category: Category
    price_cents: int
    popularity: int
    best_month: int


PRODUCTS = (
    Product("Wireless Earbuds", "Electronics", 5900, 8, 11),
    Product("Smart Speaker", "Electronics", 7900, 5, 12),
    Product("Power Bank", "Electronics", 2900, 9, 7),
    Product("Desk Lamp", "Electronics", 3400, 5, 10),
    Product("Espresso Maker", "Kitchen", 11900, 4, 1),
    Product("Cast Iron Pan", "Kitchen", 4500, 7, 10),
    Product("Chef Knife", "Kitchen", 5400, 6, 3),
    Product("Tea Set", "Kitchen", 3200, 5, 2),
    Product("Trail Backpack", "Outdoor", 6900, 6, 5),
    Product("Camping Tent", "Outdoor", 14900, 3, 7),
    Product("Water Bottle", "Outdoor", 1800, 10, 8),
    Product("Rain Jacket", "Outdoor", 8400, 4, 4),
    Product("Building Blocks", "Toys", 4900, 8, 12),
    Product("Wooden Train", "Toys", 3900, 5, 12),
    Product("Jigsaw Puzzle", "Toys", 1600, 8, 1),
    Product("Stunt Kite", "Toys", 2400, 4, 6),
)

_ORDERS_A_MONTH = 5000
_SEASON = (0.92, 0.88, 0.96, 0.98, 1.02, 1.0, 0.99, 0.97, 1.0, 1.05, 1.2, 1.35)


class Line(NamedTuple):
    """One line of an order."""

    order_id: int
    day: str
    region: str
    product_id: int
    quantity: int
    amount_cents: int


def order_lines(seed: int, month: str) -> Iterator[Line]:
    year, number = map(int, month.split("-"))
    dice = random.Random(f"{seed}/{month}")
    growth = 1.25 + 0.25 * math.tanh((year + number / 12 - 2026) / 4)  # levels off, so that any year will do
    orders = round(_ORDERS_A_MONTH * _SEASON[number - 1] * growth * dice.uniform(0.96, 1.04))
    demand = [
        product.popularity
        * (1 + 0.45 * math.cos((number - product.best_month) * math.pi / 6))
        * dice.uniform(0.85, 1.15)
        for product in PRODUCTS
    ]
    shares = [share * dice.uniform(0.85, 1.15) for share in REGIONS.values()]
    days = sorted(dice.choices(range(1, calendar.monthrange(year, number)[1] + 1), k=orders))
    for order, (day, region) in enumerate(
        zip(days, dice.choices(list(REGIONS), shares, k=orders), strict=True)
    ):
        for product in sorted(
            set(dice.choices(range(len(PRODUCTS)), demand, k=dice.choice((1, 1, 2, 2, 3))))
        ):
            quantity, discount = dice.choice((1, 1, 1, 1, 2, 3)), dice.choice((0, 0, 0, 10, 20))
            amount = PRODUCTS[product].price_cents * quantity * (100 - discount) // 100
            yield Line(
                (year * 100 + number) * 100_000 + order,
                f"{month}-{day:02}",
                region,
                product,
                quantity,
                amount,
            )
