"""Two tools to try things with. `python -m mcprun_servers.demo` serves them over stdio."""

import re
from decimal import Decimal
from typing import Annotated

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

SAMPLE_PAGES = {
    "Camping Tent": "The Camping Tent sleeps two. Its price is $149.",
    "Trail Backpack": "The Trail Backpack holds 30 litres. Its price is $69.",
    "Rain Jacket": "The Rain Jacket has taped seams and a hood. Its price is $84.",
    "Water Bottle": "The Water Bottle is made of steel. Its price is $18.",
    "Returns": "Unused goods can be returned within 30 days for a full refund.",
    "Opening hours": "The shop is open from 9:00 to 18:00, Monday to Saturday.",
}

server = MCPServer("Demo (sample data)", log_level="WARNING")
tool = server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)


@tool
def add(numbers: list[float]) -> str:
    """Add up a list of numbers."""
    # In binary, 0.1 + 0.2 ends in digits that a model would repeat.
    total = sum((Decimal(str(number)) for number in numbers), Decimal())
    return f"{total.normalize():f}"


@tool
def web_search(query: Annotated[str, Field(description="A few English keywords.")]) -> str:
    """Search a few sample web pages about a shop and its products."""
    wanted = _words(query)
    scores = {
        title: 2 * len(wanted & _words(title)) + len(wanted & _words(text))
        for title, text in SAMPLE_PAGES.items()
    }
    best = sorted((title for title in scores if scores[title]), key=lambda title: -scores[title])[:3]
    return (
        "\n".join(f"[sample data] {title}: {SAMPLE_PAGES[title]}" for title in best) or "Nothing was found."
    )


def _words(text: str) -> set[str]:
    """Words of under four letters, such as "the", would match every page."""
    return set(re.findall(r"\w{4,}", text.lower()))


if __name__ == "__main__":
    server.run()
