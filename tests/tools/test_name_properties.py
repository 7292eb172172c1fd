import re

from hypothesis import given
from hypothesis import strategies as st

from mcprun.tools.catalog import Tool, by_model_name
from support.properties import seeded

PIECES = st.sampled_from(["a", "b", "2", "_", "__", ".", " ", "查", "\n", "x" * 60])
NAMES = st.lists(PIECES, max_size=3).map("".join)
SERVERS = st.sampled_from(["a", "b", "a__b", "店"])
LISTS = st.lists(st.tuples(SERVERS, NAMES), unique=True, max_size=8)


def tool(server, name):
    return Tool(server, name, name, "", {}, read_only=True, repeatable=True)


def mapped(pairs):
    tools = by_model_name([tool(*pair) for pair in pairs])
    return {name: (each.server, each.name) for name, each in tools.items()}


@seeded(100)
@given(LISTS)
def test_each_tool_gets_a_name_of_its_own_that_every_provider_takes(pairs):
    # Another server's tools may be called just what these would be renamed to.
    for every in pairs, [*pairs, *(("c", name) for name in mapped(pairs))]:
        names = mapped(every)
        assert list(names.values()) == every
        assert all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name) for name in names)
        assert mapped(every[::-1]) == names


@seeded(50)
@given(LISTS)
def test_a_usable_name_that_no_other_tool_has_is_kept(pairs):
    assert mapped([*pairs, ("a", "get-order_2")])["get-order_2"] == ("a", "get-order_2")
