"""Copies the shop's reports into a test's folder, and computes their figures independently, in SQL."""

import shutil
import sqlite3
from contextlib import closing

import yaml

from support.project import ROOT


def copy_monthly_report(project, **keys):
    return copy_report(project, "monthly", **keys)


def copy_report(project, name, **keys):
    shutil.copytree(ROOT / "jobs", project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("out"))
    job = yaml.safe_load(project.read(f"{name}_report.yaml"))
    job["servers"]["shop"]["args"] = ["--database", "shop.db"]
    return project.write(f"{name}_report.yaml", yaml.safe_dump(job | keys))


def figures_by_sql(database, month, before):
    """For each case, the figures and names that a right answer holds."""
    with closing(sqlite3.connect(database)) as db:

        def revenue(column, of=month):
            query = f"""SELECT {column}, sum(amount_cents) / 100.0
                        FROM order_lines JOIN products ON id = product_id
                        WHERE day LIKE ? GROUP BY 1 ORDER BY 2 DESC"""
            return dict(db.execute(query, [f"{of}-%"]))

        def with_change(column, name):
            now, then = revenue(column)[name], revenue(column, before)[name]
            return [dollars(now), f"{abs(now - then) / then * 100:.1f}%"]

        def best(column, count):
            return [
                part for name, sold in list(revenue(column).items())[:count] for part in (name, dollars(sold))
            ]

        [(orders,)] = db.execute(
            "SELECT count(DISTINCT order_id) FROM order_lines WHERE day LIKE ?", [f"{month}-%"]
        )
        return {
            "overview": [*with_change("'all'", "all"), f"{orders:,}"],
            "best_sellers": best("name", 3),
            "regions": best("region", 1),
            **{f"category/{name.lower()}": with_change("category", name) for name in revenue("category")},
            "summary": [with_change("'all'", "all")[0], best("name", 1)[0], best("region", 1)[0]],
        }


def quarter_by_sql(database, months, before):
    """What the quarterly report's two pages hold. It adds up months that are rounded to dollars."""
    with closing(sqlite3.connect(database)) as db:

        def sold(month, category="%"):
            query = """SELECT CAST(round(sum(amount_cents) / 100.0) AS INTEGER), count(DISTINCT order_id)
                       FROM order_lines JOIN products ON id = product_id
                       WHERE day LIKE ? AND category LIKE ?"""
            return db.execute(query, [f"{month}-%", category]).fetchone()

        now, then = (sum(sold(month)[0] for month in quarter) for quarter in (months, before))
        trend = [f"${now:,}", f"{'▲' if now > then else '▼'} {abs(now / then - 1):.1%}"]
        trend += [f"{sum(sold(month)[1] for month in months):,}"]
        trend += ["${:,} {:,}".format(*sold(month)) for month in before + months]
        categories = []
        for (category,) in db.execute("SELECT DISTINCT category FROM products").fetchall():
            each = [sold(month, category)[0] for month in months]
            categories.append(" ".join(f"${one:,}" for one in [*each, sum(each)]) + f" {sum(each) / now:.1%}")
        return trend, categories


def dollars(amount):
    return f"{int(amount + 0.5):,}"
