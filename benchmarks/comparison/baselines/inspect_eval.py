"""Inspect AI: a react-style tool loop, default settings, its log written as usual."""

import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.solver import solver, use_tools
from inspect_ai.tool import mcp_connection, mcp_server_stdio

url, script, cases, workers = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
server = mcp_server_stdio(command=sys.executable, args=[script])


@solver
def with_tools():
    async def solve(state, generate):
        async with mcp_connection(server):
            return await generate(await use_tools(server)(state, generate))

    return solve


eval(
    Task(dataset=[Sample(input=f"Total order {n}.") for n in range(cases)], solver=with_tools()),
    model=get_model("openai-api/local/m", base_url=url, api_key="none"),
    max_connections=workers,
    display="none",
)
