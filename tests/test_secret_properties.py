import json
from itertools import pairwise
from urllib.parse import quote, quote_plus

from hypothesis import example, given
from hypothesis import strategies as st

from mcprun.secrets import REDACTED, Redactor, StreamRedactor, is_plain_word
from support.properties import seeded

# Few letters, so that secrets overlap and hold each other.
LETTERS = 'A1/"?Ж'
SECRETS = st.lists(
    (st.text("A1", min_size=8, max_size=10) | st.text(LETTERS, min_size=8)).filter(
        lambda secret: not is_plain_word(secret)
    ),
    min_size=1,
    max_size=3,
)
SPELLINGS = st.sampled_from([str, quote, quote_plus, lambda secret: json.dumps(secret)[1:-1]])


@st.composite
def leaks(draw):
    """Some secrets, and a text of them, of parts of them and of other things."""
    secrets = draw(SECRETS)
    one = st.sampled_from(secrets)
    whole = st.builds(lambda spell, secret: spell(secret), SPELLINGS, one)
    part = st.builds(lambda secret, at: secret[:at], one, st.integers(0, 9))
    mangled = one.map(lambda secret: secret.replace("?", "\ud800"))  # which is stored as "?"
    pieces = st.lists(whole | part | mangled | st.sampled_from([" ", "A", REDACTED]), max_size=6)
    return Redactor(secrets), "".join(draw(pieces))


@seeded(100)
@given(leaks())
@example((Redactor(["A1A1A1A1"]), "A1A1A1A1A1"))
@example((Redactor(["AAAA1111", "1111????"]), "AAAA1111????"))
@example((Redactor(["AAAA1111", "?AAAA1111?"]), "?AAAA1111?"))
def test_no_character_of_a_secret_is_left_and_every_other_is(leak):
    redactor, text = leak
    stored = text.replace("\ud800", "?")
    covered = {
        at + n
        for secret in redactor.spellings
        for at in range(len(stored))
        if stored.startswith(secret, at)
        for n in range(len(secret))
    }
    rest = "".join(character for at, character in enumerate(stored) if at not in covered)
    assert redactor.text(text).replace(REDACTED, "") == rest.replace(REDACTED, "")
    assert redactor.data({text: [text]}) == {redactor.text(text): [redactor.text(text)]}


@seeded(20)
@given(st.sampled_from(["redacted", "[redacted", "password"]), leaks())
def test_redacting_again_changes_nothing(word, leak):
    redactor = Redactor([word, *leak[0].spellings])
    once = redactor.text(f"{word} {leak[1]} A")
    assert redactor.text(once) == once


@seeded(100)
@given(leaks(), st.lists(st.integers(0, 40), max_size=12))
def test_a_stream_shows_the_same_however_it_is_split(leak, cuts):
    redactor, text = leak
    shown = []
    trickle, cuts = StreamRedactor(redactor, shown.append), [0, *sorted(cuts), None]
    for start, end in pairwise(cuts):
        trickle.add(text[start:end])
    trickle.finish(redactor.text(text))
    assert "".join(shown) == redactor.text(text)
