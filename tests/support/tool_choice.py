"""A scripted model that chooses a tool by its description, and a job that tests its choices."""

from support.endpoint import call, prompt_of, results_in
from support.project import server

TOPICS = {"echo": "mirrors", "add": "sums", "find": "records"}
GOOD_DESCRIPTIONS = {tool: f"All about {topic}." for tool, topic in TOPICS.items()}


def choose_by_description(request):
    """Calls the tool whose description has the prompt's last word, or else `env`."""
    if results_in(request):
        return "done"
    topic = prompt_of(request).split()[-1]
    tools = [tool["function"] for tool in request["tools"]]
    name = next((tool["name"] for tool in tools if topic in tool["description"]), "env")
    return call(name, **{"add": {"a": 1, "b": 2}, "env": {"name": "X"}}.get(name, {}))


def with_descriptions(**changes):
    """Returns a variant that replaces these tools' descriptions."""
    return {"servers": {"t": {"describe": changes}}}


def tool_choice_job(project, each=1, describe=None, **keys):
    """Writes a job with `each` rows for every tool, which expect a call of that tool."""
    rows = [
        {"id": f"{tool}{n}", "tool": tool, "topic": topic}
        for tool, topic in TOPICS.items()
        for n in range(each)
    ]
    task = {"each": rows, "prompt": "{{ row.id }} on {{ row.topic }}", "expect": {"calls": "{{ row.tool }}"}}
    own = server(tools=[*TOPICS, "env"], describe=GOOD_DESCRIPTIONS | (describe or {}))
    return project.job(task, **{"servers": {"t": own}, **keys})
