"""The hand-written loop on a real model: both SDKs as documented, nothing stored.

It reads its questions and settings as JSON, and prints its answers and what they used.
"""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters
from openai import AsyncOpenAI


async def main(url: str, key: str, server: list[str], questions: list[str], workers: int) -> None:
    model, semaphore, usage = AsyncOpenAI(base_url=url, api_key=key), asyncio.Semaphore(workers), []
    async with Client(StdioServerParameters(command=sys.executable, args=server)) as mcp:
        tools = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": t.input_schema},
            }
            for t in (await mcp.list_tools()).tools
        ]

        async def answer(question: str) -> str:
            async with semaphore:
                messages = [{"role": "user", "content": question}]
                for _ in range(10):
                    reply = await model.chat.completions.create(model="m", messages=messages, tools=tools)
                    usage.append(reply.usage.total_tokens)
                    messages.append(message := reply.choices[0].message)
                    if not message.tool_calls:
                        break
                    for call in message.tool_calls:
                        result = await mcp.call_tool(call.function.name, json.loads(call.function.arguments))
                        messages.append(
                            {"role": "tool", "tool_call_id": call.id, "content": result.content[0].text}
                        )
                return message.content or ""

        answers = await asyncio.gather(*map(answer, questions))
    print(json.dumps({"answers": answers, "requests": len(usage), "tokens": sum(usage)}))


asyncio.run(main(**json.load(sys.stdin)))
