"""A stdio MCP server built on the official SDK, with text and image tools, resources and a prompt."""

import base64

from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.prompts.base import AssistantMessage, UserMessage
from mcp.types import ToolAnnotations

PICTURE = base64.b64decode("iVBORw0KGgo=") + b"a picture"

server = MCPServer("library", log_level="WARNING")
reads = server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)


@reads
def shelf(code: str, count: int = 1) -> str:
    """Say what is on a shelf."""
    return f"{count + 1} books on {code!r}"


@reads
def cover() -> Image:
    return Image(data=PICTURE, format="png")


@server.resource("library://rules", description="The house rules.")
def rules() -> str:
    return "Loans last 21 days."


@server.resource("library://books/{title}")
def book(title: str) -> str:
    return f"All about {title}."


@server.prompt(description="Ask for a review.")
def review(title: str) -> list:
    return [UserMessage("You review books."), AssistantMessage("Gladly."), UserMessage(f"Review {title}.")]


if __name__ == "__main__":
    server.run()
