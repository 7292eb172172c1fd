"""Runs a job with HTML in every place that outside text can reach, to test how the report escapes it."""

from support.endpoint import Http, call, completion, raw_call
from support.project import server

INJECTED_HTML = "</script><script>document.title='x'</script>\"><b>x</pre></title><img src=x>"


def run_with_text_everywhere(project, text):
    """Runs a job with `text` in every such place. Any two such runs are otherwise alike."""

    def ask(request):
        name = request["tools"][0]["function"]["name"]
        calls = [call(name, value=text) | {"id": "1"}, raw_call(text, text, id="2")]
        return completion(content=text, reasoning=text, tool_calls=calls)

    project.endpoint.script(Http(500, text), ask, text, on="answers")
    project.endpoint.script(Http(400, text), on="fails")
    faults = {"tools": [text], "description": text, "schema": {"type": "object", "title": text}}
    task = {"each": ["answers", "fails"], "key": "{{ row }}" + text, "prompt": "{{ row }}" + text}
    return project.run(
        task | {"expect": {"contains": text}},
        name=text,
        system=text,
        model=project.model | {"name": text},
        servers={text: server(faults=faults)},
    )
