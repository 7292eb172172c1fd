"""The shop's tools. Each answers one question with a small, flat result that needs no arithmetic."""

import json
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from mcprun_servers.shop.sales import Sales, months_before
from mcprun_servers.shop.sample import Category

Month = Annotated[str, Field(description="The month, as YYYY-MM.", pattern=r"^[12][0-9]{3}-(0[1-9]|1[0-2])$")]


def build_server(sales: Sales) -> MCPServer:
    server = MCPServer("Sample shop (generated data)", log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)

    @tool
    def sales_summary(month: Month) -> str:
        """Get the whole shop's revenue and orders in one month, and the change from the month before."""
        sales.cover(month)
        now, before = (sales.totals(m)[m] for m in (month, months_before(month, 1)))
        return _json(
            revenue=_dollars(now["cents"]),
            orders=f"{now['orders']:,}",
            change_from_last_month=_change(now["cents"], before["cents"]),
        )

    @tool
    def top_products(month: Month) -> str:
        """Get the three products with the highest revenue in one month, best first."""
        sales.cover(month)
        best = list(sales.totals(month, "name").items())[:3]
        return json.dumps([{"product": name, "revenue": _dollars(row["cents"])} for name, row in best])

    @tool
    def category_sales(
        month: Month, category: Annotated[Category, Field(description="The category.")]
    ) -> str:
        """Get one product category's revenue in one month, and the change from the month before."""
        sales.cover(month)
        now, before = (sales.totals(m, "category")[category] for m in (month, months_before(month, 1)))
        return _json(
            category=category,
            revenue=_dollars(now["cents"]),
            change_from_last_month=_change(now["cents"], before["cents"]),
        )

    @tool
    def region_sales(month: Month) -> str:
        """Get each sales region's revenue in one month, best first."""
        sales.cover(month)
        regions = sales.totals(month, "region").items()
        return json.dumps([{"region": name, "revenue": _dollars(row["cents"])} for name, row in regions])

    return server


def _json(**fields: Any) -> str:
    return json.dumps(fields)


def _dollars(cents: int) -> str:
    # Written as a reader wants it: a model that has to put in the commas itself sometimes gets them wrong.
    return f"${(cents + 50) // 100:,}"


def _change(now: int, before: int) -> str:
    return f"{'up' if now >= before else 'down'} {abs(now / before - 1):.1%}"
