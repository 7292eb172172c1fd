"""The example jobs that `init` copies out."""

from itertools import takewhile
from pathlib import Path

# Those that use only the example servers, with the files that each needs beside it.
EXAMPLES = {
    "monthly_report": ("categories.csv", "monthly_report.html.j2"),
    "quarterly_report": ("quarterly_report.csv", "quarterly_report.html.j2"),
    "sales_zh": ("sales_zh.md.j2",),
    "smart_home": (),
    "customer_service": ("sample/tickets.csv",),
    "tool_descriptions": ("sample/shop_questions.csv",),
}


def example_job(name: str, model: str | None) -> str:
    from mcprun.job.starter import model_line

    text = (_folder() / f"{name}.yaml").read_text("utf-8")
    return text.replace("model: ${MCP_RUN_MODEL:-local}", model_line(model), 1) if model else text


def example_files(name: str) -> dict[str, str]:
    """The text of each, by its path from the job's folder."""
    return {file: (_folder() / file).read_text("utf-8") for file in EXAMPLES[name]}


def instructions(name: str) -> str:
    """The comment at the job's head, which says how to run it and what it needs."""
    head = takewhile(lambda line: line.startswith("#"), example_job(name, None).splitlines())
    return "\n".join(line[2:] for line in head)


def _folder() -> Path:
    """A wheel carries jobs/ inside the package. An editable install has it where it is in the repository."""
    package = Path(__file__).parents[1]
    carried = package / "example_jobs"
    return carried if carried.is_dir() else package.parents[1] / "jobs"
