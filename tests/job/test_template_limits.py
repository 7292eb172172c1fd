from pathlib import Path

import jinja2
import pytest

from mcprun.errors import JobError, SourceLocation
from mcprun.templating.limits import RenderLimits
from mcprun.templating.sandbox import Sandbox
from mcprun.templating.template import Template

HERE = SourceLocation(Path("job.yaml"), 1)
SMALL = Sandbox(RenderLimits(seconds=60, characters=10_000))
BRIEF = Sandbox(
    RenderLimits(seconds=0, characters=10**9),
    loader=jinja2.DictLoader(
        {"twice": "{% if n %}{% set n = n - 1 %}{% include x %}{% include x %}{% endif %}"}
    ),
)


def refusal(source, sandbox=SMALL):
    with pytest.raises(JobError) as caught:
        Template(source, HERE, sandbox).text({"big": 10**15, "text": "x" * 1000, "n": 99, "x": "twice"})
    return str(caught.value)


@pytest.mark.parametrize("expression", ["'x' * 10**15", "big * [1]", "[text] * 99", "text.encode() * big"])
def test_a_value_that_would_be_too_large_is_not_made(expression):
    assert "job.yaml:2: the template makes over 10,000 characters" in refusal(
        f"\n{{% set a = {expression} %}}"
    )


@pytest.mark.parametrize(
    "step",
    [
        "{% set n.s = n.s * 2 %}",
        "{{ text }}",
        "{% set n.s %}{{ n.s }}{{ n.s }}{% endset %}",
        "{% for j in range(99) %}words of its own{% endfor %}",
    ],
)
def test_what_grows_in_a_loop_is_stopped(step):
    source = "{% set n = namespace(s='x') %}{% for i in range(20) %}" + step + "{% endfor %}{{ n.s }}"
    assert "makes over 10,000 characters" in refusal(source)


@pytest.mark.parametrize("expression", ["10 ** (10 ** 10)", "10 ** 3000 * 10 ** 3000"])
def test_a_number_that_would_be_too_long_is_not_worked_out(expression):
    assert "a number of over 4,000 digits" in refusal("{{ " + expression + " }}")


@pytest.mark.parametrize(
    "source",
    [
        "{% set all = range(99999) %}{% for a in all %}{% for b in all %}{% endfor %}{% endfor %}",
        "{% macro f(n) %}{% set a = n and [f(n - 1), f(n - 1)] %}{% endmacro %}{{ f(60) }}",
        "{% include x %}",
    ],
)
def test_work_without_end_is_stopped(source):
    assert "the template took over 0s" in refusal(source, BRIEF)


def test_a_range_is_limited_by_the_sandbox():
    assert "job.yaml:2: the template failed: Range too big" in refusal("\n{% set a = range(big) %}")


def test_a_macro_that_calls_itself_is_named_as_the_likely_cause():
    assert "calls itself" in refusal("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}")


@pytest.mark.parametrize("source", ["{{ ['x' * 1000] * 99 }}", "{{ ['x' * 9000, 'x' * 9000] }}"])
def test_a_lone_expression_has_the_same_size_limit(source):
    with pytest.raises(JobError, match="makes over"):
        Template(source, HERE, SMALL).value({})


def test_too_much_text_is_reported_at_the_line_that_prints_it():
    assert "job.yaml:3: the template makes over" in refusal(
        "\n{% for i in range(20) %}\n{{ text }}{% endfor %}"
    )


def test_the_allowance_grows_with_the_cases():
    template = Template("{% for case in tasks.a.cases %}{{ case }}{% endfor %}", HERE, SMALL)
    assert len(template.text({"tasks": {"a": {"cases": ["x" * 5000] * 1000}}})) == 5_000_000


@pytest.mark.parametrize(
    "source",
    [
        "{{ '{:>{}} {a[0]!r}'.format(12345678901, 13, a=['<']) }} {{ '{a}'.format_map({'a': 1}) }}",
        "{{ ('<b>{}</b>' | safe).format('<') | e }}",
        "{{ '%5.1f%% %s' % (1.25, 'a') }} {{ 7 % 4 }} {{ 2 ** -1 }}",
        "{{ [{'a': 1}, {'a': 2}] | join('-', 'a') }} {{ '-'.join('abc' | reverse) }} {{ 'a' * -1 }}",
        "{% for n in range(3) %}{{ 'a'.center(3, '-') ~ n }}{% endfor %}",
        "{{ 'aa' | replace('a', 1, count=1) }} {{ 1 + 0.5 }}",
        "{% filter upper %}a{% endfilter %}{% for n in [] %}{% else %}none{% endfor %}",
    ],
)
def test_within_the_limits_it_gives_what_jinja_does(source):
    assert Template(source, HERE).text({}) == jinja2.Template(source).render()


def test_format_reaches_nothing_private():
    assert "unsafe" in refusal("{{ '{0.__class__}'.format(1) }}")


def test_a_job_with_such_a_prompt_is_refused_before_it_runs(project, model):
    ran = project.run({"prompt": "{{ 'x' * 10**10 }}"})
    assert (ran.code, model.requests) == (2, [])
    assert "the template makes over 20,000,000 characters; check" in ran.err
