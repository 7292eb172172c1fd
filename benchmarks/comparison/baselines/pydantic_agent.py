"""Pydantic AI: one shared server, default settings, nothing stored."""

import asyncio
import sys

from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider


async def main(url: str, server: str, cases: int, workers: int) -> None:
    model = OpenAIChatModel("m", provider=OpenAIProvider(base_url=url, api_key="none"))
    agent = Agent(model, toolsets=[MCPToolset(StdioTransport(sys.executable, [server]))])
    semaphore = asyncio.Semaphore(workers)

    async def run_case(n: int) -> None:
        async with semaphore:
            await agent.run(f"Total order {n}.")

    async with agent:
        await asyncio.gather(*map(run_case, range(cases)))


asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])))
