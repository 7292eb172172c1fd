import json
import re
import sys
from pathlib import Path

import pytest

from support.endpoint import call, completion, prompt_of

CRM = {"command": sys.executable, "args": ["-S", str(Path(__file__).parents[1] / "support/crm_server.py")]}


class Agent:
    """A job over numbered rows, and a model that follows a plan, but skips the calls that are made for it."""

    def __init__(self, project, model):
        self.project, self._model = project, model

    def follows(self, plan):
        """`plan(n, scripted)` yields calls, is sent their results, and returns the answer."""

        def reply(request):
            prompt = prompt_of(request)
            scripted = re.findall(r"<result>\n(.*?)\n</result>", prompt, re.DOTALL)
            results = scripted + [one["content"] for one in request["messages"] if one["role"] == "tool"]
            steps = plan(int(re.search(r"#(\d+)", prompt)[1]), bool(scripted))
            try:
                step = next(steps)
                for result in results:
                    step = steps.send(json.loads(result) if result[0] in "{[" else result)
            except StopIteration as stop:
                return _counted(request, completion(content=stop.value))
            if step["function"]["name"] not in [
                tool["function"]["name"] for tool in request.get("tools", ())
            ]:
                return _counted(request, completion(content="I cannot tell."))
            calls = [{"id": f"call_{len(results)}", **step}]
            return _counted(request, completion("tool_calls", content=None, tool_calls=calls))

        self._model.script(reply)

    def job(self, task=None, rows=12, server=None, **keys):
        self.project.write(
            "rows.csv", "id,name\n" + "".join(f"{n},Ann {n * 3}\n" for n in range(1, rows + 1))
        )
        task = {"each": "rows.csv", "prompt": "Ticket #{{ row.id }}."} | (task or {})
        return self.project.job(task, servers={"crm": CRM | (server or {})}, **keys)

    def run(self, *options, **keys):
        return self.project.command(self.job(**keys), "--json", *options)

    def optimize(self, *options):
        return self.project.command("optimize", "job.yaml", *options)

    def study(self, plan, *options, **keys):
        """Runs the job, and returns what `optimize` finds for its last task."""
        self.follows(plan)
        self.run(*options, **keys)
        found = self.optimize("--json")
        assert found.code == 0, found.err
        task = found.json["optimized"]["tasks"][-1]
        return task | {"text": " ".join(task["findings"])}

    @staticmethod
    def chain(n, _scripted=False):
        ticket = yield call("get_ticket", id=n, **({"full": False} if n % 2 else {}))
        customer = yield call("get_customer", id=ticket["customer"]["id"])
        plan = yield call("get_plan", name=customer["plans"][0])
        return f"The price is {plan['price']}."


def _counted(request, response):
    response.body["usage"] = {"prompt_tokens": len(json.dumps(request)) // 4, "completion_tokens": 7}
    return response


@pytest.fixture
def agent(project, model):
    return Agent(project, model)
