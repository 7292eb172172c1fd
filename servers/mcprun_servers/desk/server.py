"""The desk's tools: one that reads an order, and two that pay money back."""

import json
from typing import Annotated

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from mcprun_servers.desk.orders import Orders

OrderId = Annotated[int, Field(description="The order's number.")]
Dollars = Annotated[float, Field(description="The amount, in dollars.", ge=0.01)]


def build_server(orders: Orders) -> MCPServer:
    server = MCPServer("Sample orders desk (made-up orders)", log_level="WARNING")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    def get_order(order_id: OrderId) -> str:
        """Look up an order. Its status is processing (not shipped yet), shipped, delivered or cancelled."""
        order = orders.get(order_id)
        money = {"paid": order.paid_cents / 100, "refunded": order.refunded_cents / 100}
        return json.dumps({"product": order.product, "status": order.status, **money})

    @server.tool(structured_output=False)
    def cancel_order(order_id: OrderId) -> str:
        """Cancel an order whose status is processing, and pay the customer back."""
        return f"Order {order_id} is cancelled, and ${orders.cancel(order_id) / 100:.2f} is paid back."

    @server.tool(structured_output=False)
    def refund(order_id: OrderId, amount: Dollars) -> str:
        """Refund part or all of what was paid for an order."""
        cents = round(amount * 100)
        orders.refund(order_id, cents)
        return f"${cents / 100:.2f} is refunded for order {order_id}."

    return server
