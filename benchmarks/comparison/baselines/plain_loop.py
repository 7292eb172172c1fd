"""The hand-written loop that a user would start from: both SDKs as documented, nothing stored."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters
from openai import AsyncOpenAI


async def main(url: str, server: str, cases: int, workers: int) -> None:
    model, semaphore = AsyncOpenAI(base_url=url, api_key="none"), asyncio.Semaphore(workers)
    async with Client(StdioServerParameters(command=sys.executable, args=[server])) as mcp:
        tools = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": t.input_schema},
            }
            for t in (await mcp.list_tools()).tools
        ]

        async def call(tool_call) -> dict:
            result = await mcp.call_tool(tool_call.function.name, json.loads(tool_call.function.arguments))
            return {"role": "tool", "tool_call_id": tool_call.id, "content": result.content[0].text}

        async def run_case(n: int) -> None:
            async with semaphore:
                messages = [{"role": "user", "content": f"Total order {n}."}]
                while True:
                    reply = await model.chat.completions.create(model="m", messages=messages, tools=tools)
                    message = reply.choices[0].message
                    if not message.tool_calls:
                        return
                    messages += [message, *await asyncio.gather(*map(call, message.tool_calls))]

        await asyncio.gather(*map(run_case, range(cases)))


asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])))
