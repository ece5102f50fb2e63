import re

from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.keyboard.authorship import Authorship, Run

EDITS = st.lists(
    st.tuples(st.integers(0, 20), st.integers(0, 4), st.text("ab", max_size=4), st.booleans())
)


@given(EDITS)
def test_the_runs_are_exactly_the_writers_characters(edits):
    """The writer's are in capitals."""
    text, authorship = "", Authorship()
    for start, removed, added, own in edits:
        start, added = min(start, len(text)), added.upper() if own else added
        removed = min(removed, len(text) - start)
        text = text[:start] + added + text[start + removed :]
        authorship.edit(start, removed, added, own=own)
        assert authorship.runs == [Run(m.start(), m[0]) for m in re.finditer("[AB]+", text)]


def typed(text):
    authorship = Authorship()
    authorship.edit(0, 0, text, own=True)
    return authorship


def test_undo_brings_back_letters_deleted_one_at_a_time_from_either_side():
    for places in ([6, 5, 4], [4, 4, 4]):
        authorship = typed("one two three")
        for place in places:
            authorship.edit(place, 1, "", own=False)
        authorship.restore(4, 0, "two")
        assert authorship.runs == [Run(0, "one two three")]


def test_undo_brings_back_only_the_writers_part():
    authorship = typed("mine ")
    authorship.edit(5, 0, "theirs", own=False)
    authorship.edit(0, 11, "", own=False)
    authorship.restore(0, 0, "mine theirs")
    assert authorship.runs == [Run(0, "mine ")]


def test_other_text_in_the_same_place_is_not_claimed():
    authorship = typed("mine")
    authorship.restore(0, 4, "many")
    assert authorship.runs == []
