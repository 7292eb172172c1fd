"""The OpenAI Agents SDK: one shared server, tool list cached, tracing off, nothing stored."""

import asyncio
import sys

from agents import Agent, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from agents.mcp import MCPServerStdio
from openai import AsyncOpenAI


async def main(url: str, server: str, cases: int, workers: int) -> None:
    set_tracing_disabled(True)
    model = OpenAIChatCompletionsModel("m", AsyncOpenAI(base_url=url, api_key="none"))
    semaphore = asyncio.Semaphore(workers)
    params = {"command": sys.executable, "args": [server]}
    async with MCPServerStdio(params, cache_tools_list=True, client_session_timeout_seconds=60) as mcp:
        agent = Agent(name="a", model=model, mcp_servers=[mcp])

        async def run_case(n: int) -> None:
            async with semaphore:
                await Runner.run(agent, f"Total order {n}.")

        await asyncio.gather(*map(run_case, range(cases)))


asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])))
