"""What holds in another program's field, whichever front end serves it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nplm_keyboard.keyboard import Ability, Host, Key, View
from nplm_keyboard.keyboard.presence import Presence
from tests.helpers import stored_bytes
from tests.keyboard.driver import EVERYTHING

ABLE, BLIND, UNABLE = EVERYTHING & ~Ability.UNDOES, Ability.DELETES_BEHIND, Ability(0)
FORM, LETTER = Host("mail"), Host("mail", several_lines=True)
ALLOWED = {"learning": "on", "learning_programs": ("mail", "")}
each_field = pytest.mark.parametrize("abilities", [ABLE, BLIND, UNABLE], ids=str)


def stored_after(writer, home):
    writer.leave()
    return stored_bytes(home)


@each_field
def test_no_list_before_the_writer_types_and_the_program_keeps_its_keys(start, abilities):
    writer = start(LETTER, abilities)
    writer.put("Thank you very ‸")
    assert writer.look() == []
    for chord in ("F1", "F9", "F10", "F11", "Esc", "Ins"):
        writer.press(chord)
        assert writer.passed.pop() == chord
    writer.type("I recie")
    assert writer.look()
    writer.press("Ctrl+1")
    assert writer.passed.pop() == "Ctrl+1"
    assert writer.text == "Thank you very I recie‸"


@each_field
def test_tab_moves_on_in_a_form_unless_asked_for(start, abilities):
    writer = start(FORM, abilities)
    writer.type("john")
    assert writer.look()
    assert writer.keyboard.view.highlighted is None
    writer.press("Tab")
    assert (writer.text, writer.passed[-1]) == ("john\t‸", "Tab")
    writer.jobs.preferences.toggle_program("tab_programs", "mail")
    writer.type("see you tom\t")
    writer.look()
    assert writer.text.endswith("tomorrow ‸")


def test_tab_picks_once_the_field_proves_to_have_several_lines(start):
    writer = start(FORM, ABLE)
    writer.type("see you tom")
    writer.keyboard.describe(LETTER)
    writer.look()
    writer.type("\t")
    assert writer.text == "see you tomorrow ‸"


@pytest.mark.parametrize("cause", ["private", "muted", "our editor"])
def test_where_it_stands_down_every_key_passes_and_nothing_is_read(start, home, cause):
    writer, editor = start(LETTER, ABLE), Presence()
    writer.keyboard.close()
    writer.configure(**ALLOWED, muted_programs=("mail",) * (cause == "muted"))
    if cause == "our editor":
        editor.claim()
    writer.host, writer.field.around = Host("mail", True, cause == "private"), None
    writer.focus()
    text = "We sailed to Velmora today. And tom\t"
    writer.type(text)
    assert (writer.text, len(writer.passed), writer.look()) == (text + "‸", len(text), [])
    assert b"velmora" not in stored_after(writer, home)
    editor.release()


def test_it_returns_when_our_editor_loses_the_focus(start):
    writer, editor = start(LETTER, BLIND), Presence()
    editor.claim()
    assert not writer.keyboard.active
    editor.release()
    assert writer.keyboard.active


@each_field
def test_memory_goes_with_the_focus(start, abilities):
    writer = start(FORM, abilities)
    writer.type("Ask Zorblatt or Zorb")
    assert "Zorblatt" in writer.look()
    edits = len(writer.field.undo)
    writer.keyboard.close()
    assert (writer.views[-1], len(writer.field.undo)) == (View(), edits)
    writer.field.before = writer.field.held = ""
    writer.focus()
    writer.type("Ask Zorb")
    assert "Zorblatt" not in writer.look()


def test_a_rejected_password_is_not_offered_on_the_next_try(start):
    writer = start(FORM, BLIND)
    writer.type("my Zorblatt\nmy Zorb")
    assert "Zorblatt" not in writer.look()


@pytest.mark.parametrize(
    ("host", "changes"),
    [
        (LETTER, {"learning": "on"}),
        (LETTER, {"learning_programs": ("mail",)}),
        (Host("", several_lines=True), ALLOWED),
    ],
)
def test_learning_needs_consent_and_an_allowed_program(start, home, host, changes):
    writer = start(host, ABLE)
    writer.configure(**changes)
    writer.type("We sailed to Velmora today. ")
    assert b"velmora" not in stored_after(writer, home)


@each_field
def test_only_finished_sentences_of_four_words_are_learned(start, home, abilities):
    writer = start(FORM, abilities)
    writer.configure(**ALLOWED)
    writer.type("Hello there Quenby. We sailed to Velmora. Then came Tarnowick and his ")
    stored = stored_after(writer, home)
    assert [name in stored for name in (b"quenby", b"velmora", b"tarnowick")] == [0, 1, 0]


@each_field
@pytest.mark.parametrize("end", ["", "\n", "\t"])
@pytest.mark.parametrize("secret", ["correct horse battery Zorblatt", "My dog Zorblatt has fleas!"])
def test_a_passphrase_in_an_undeclared_box_is_not_stored(start, home, abilities, secret, end):
    writer = start(FORM, abilities)
    writer.configure(**ALLOWED)
    writer.type(secret + end)
    writer.clock.advance(2)
    assert b"zorblatt" not in stored_after(writer, home)


def test_a_cue_counts_across_a_line_that_may_have_been_sent(start, home):
    writer = start(FORM, BLIND)
    writer.configure(**ALLOWED)
    writer.type("The password is\nthe big Zorblatt one. ")
    assert b"zorblatt" not in stored_after(writer, home)


@each_field
def test_after_a_click_no_edit_is_made_on_a_guess(start, abilities):
    writer = start(LETTER, abilities)
    writer.type("I recie")
    writer.look()
    writer.put("Somewhere‸ else")
    writer.press("F1")
    assert (writer.text, writer.passed[-1]) == ("Somewhere‸ else", "F1")


@pytest.mark.parametrize("abilities", [BLIND, UNABLE], ids=str)
@pytest.mark.parametrize("chords", [["Ctrl+S"], ["Left", "Right"], ["Ctrl+S", "Ctrl+S"]], ids=str)
def test_the_rest_of_a_word_is_not_taken_for_a_word(start, abilities, chords):
    writer = start(LETTER, abilities)
    writer.type("see you tomor")
    for chord in chords:
        writer.press(chord)
    writer.type("r")
    assert writer.look() == []
    writer.type("ow morn")
    assert "morning" in writer.look()
    writer.type(" ")
    writer.press("Ctrl+S")
    writer.type("th")
    assert writer.look()


@pytest.mark.parametrize(
    ("text", "typed", "keys", "result"),
    [
        ("my‸ today", " teach", "is", "my teacher is‸ today"),
        ("my‸ today", " teach", ",", "my teacher,‸ today"),
        ("my‸ today", " teach", "'s", "my teacher's‸ today"),
        ("my ‸today", "teach", "'so' ", "my teacher 'so' ‸today"),
    ],
)
def test_words_stay_apart_where_the_caret_cannot_be_moved(start, text, typed, keys, result):
    writer = start(LETTER, ABLE & ~Ability.MOVES_CARET)
    writer.put(text)
    writer.type(typed)
    writer.accept("teacher")
    writer.type(keys)
    assert writer.text == result


def test_enter_makes_no_edit_that_it_could_overtake(start):
    writer = start(Host("mail", several_lines=True, keys_overtake_edits=True), ABLE)
    writer.configure(automatic_capitals=True)
    writer.type("See you tom")
    writer.accept("tomorrow")
    writer.type("\nSo do i\n")
    assert writer.text == "See you tomorrow \nSo do i\n‸"


def test_a_field_that_cannot_delete_is_offered_only_what_can_be_entered(start):
    writer = start(LETTER, UNABLE)
    writer.type("I recie \b")
    assert "receive" not in writer.look()
    writer.type(" see you tom \b")
    writer.accept("tomorrow")
    assert writer.text == "I recie see you tomorrow ‸"


@pytest.mark.parametrize("lag", [1, 3])
@pytest.mark.parametrize("paragraph_only", [False, True])
def test_late_reports_of_the_text_change_nothing(start, lag, paragraph_only):
    writer = start(LETTER, ABLE)
    writer.put("Ask Zorblatt. ‸")
    reports = [writer.field.before] * lag
    writer.field.around = lambda *_: (reports[-lag], "")
    for character in "Hello,\nall well? I recie":
        writer.type(character)
        before = writer.field.before
        reports.append(before.rpartition("\n")[2] if paragraph_only else before)
    writer.accept("receive")
    assert writer.text == "Ask Zorblatt. Hello,\nall well? I receive ‸"


def type_with_late_reports(writer, text, lag, paragraph_only):
    """The field tells its text as it was after each key, but `lag` keys late."""
    told, waiting = [writer.field.before], []
    writer.field.around = lambda *_: (told[-1], "")
    for count, character in enumerate(text, 1):
        writer.type(character)
        before = writer.field.before
        waiting.append(before.rpartition("\n")[2] if paragraph_only else before)
        while len(waiting) > (0 if count == len(text) else lag):
            told.append(waiting.pop(0))
            writer.keyboard.reread()


@pytest.mark.parametrize("lag", [2, 5])
@pytest.mark.parametrize("paragraph_only", [False, True])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\nok\n"])
def test_late_reports_of_the_last_line_cost_no_sentence(start, home, gap, lag, paragraph_only):
    writer = start(FORM, ABLE)
    writer.configure(**ALLOWED)
    text = f"My dog Zorblatt has fleas!{gap}We sailed to Velmora today. "
    type_with_late_reports(writer, text, lag, paragraph_only)
    stored = stored_after(writer, home)
    assert (b"we sailed to velmora today." in stored, b"zorblatt" in stored) == (True, False)


@pytest.mark.parametrize("lag", [0, 3])
@pytest.mark.parametrize("typed", ["", ":"])
def test_a_cue_that_the_program_held_counts_on_the_next_line(start, home, typed, lag):
    writer = start(FORM, ABLE)
    writer.configure(**ALLOWED)
    writer.put("Password:".removesuffix(typed) + "‸")
    type_with_late_reports(writer, f"{typed}\nthe big Zorblatt one. ", lag, paragraph_only=True)
    assert b"zorblatt" not in stored_after(writer, home)


def test_a_word_begun_before_the_text_is_told_leaves_the_next_one_whole(start):
    writer = start(LETTER, ABLE)
    writer.field.before, writer.field.after = "It is a ", "kite"
    writer.type("yel")
    writer.accept("yellow")
    assert writer.text == "It is a yellow ‸kite"


def test_text_that_contradicts_the_keys_ends_the_list(start):
    writer = start(LETTER, ABLE)
    writer.type("I recie")
    writer.field.before = "Other words"
    writer.keyboard.reread()
    assert writer.look() == []


def test_a_pick_that_is_reported_in_two_steps_keeps_its_space(start):
    writer = start(LETTER, ABLE)
    writer.type("We flew to lond")
    writer.field.around = lambda *_: ("We flew to ", "")
    writer.accept("London")
    del writer.field.around
    writer.type(".")
    assert writer.text == "We flew to London.‸"


def test_a_program_that_tells_only_the_trimmed_sentence(start, home):
    writer = start(LETTER, ABLE)
    writer.configure(**ALLOWED)
    writer.field.around = lambda *_: (writer.field.before.rstrip().rpartition(". ")[2], "")
    writer.type("Thank you for the invitat")
    writer.accept("invitation")
    writer.type(". See you tom")
    writer.accept("tomorrow")
    writer.type(",")
    assert writer.text == "Thank you for the invitation. See you tomorrow,‸"
    assert b"thank you for the invitation." in stored_after(writer, home)


@pytest.mark.parametrize("abilities", [BLIND, UNABLE], ids=str)
@pytest.mark.parametrize("clicks", [False, True])
def test_half_a_word_typed_after_an_arrow_key_is_not_learned(start, home, abilities, clicks):
    writer = start(LETTER, abilities)
    writer.configure(**ALLOWED)
    writer.type("We sailed to Vel")
    writer.press("Left")
    writer.press("Right")
    writer.type("mora with all our friends. ")
    if clicks:
        writer.keyboard.moved()
    stored = stored_after(writer, home)
    assert (b"with all our friends." in stored, b"mora" in stored) == (True, False)


def test_where_keys_cannot_wait_a_later_key_drops_an_early_pick(start):
    writer = start(LETTER, BLIND, resends=False)
    writer.predictor_runs.clear()
    writer.type("Thank you very ")
    assert writer.keyboard.would_wait(Key("F1"))
    writer.press("F1")
    writer.type("mu")
    writer.press("F1")
    writer.predictor_runs.set()
    writer.look()
    assert writer.text == "Thank you very much ‸"


def test_an_early_key_whose_list_is_empty_goes_to_the_program(start):
    writer = start(LETTER, BLIND)
    writer.type("xqzxqzxqzxqzxqzxqz")
    writer.press("F5")
    writer.type("!")
    writer.look()
    assert writer.passed[-2:] == ["F5", "!"]


@each_field
def test_with_no_pick_the_program_gets_exactly_what_was_typed(start, abilities):
    writer = start(FORM, abilities)

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.text("ab Zé🎉.,'-1\b\n\t", max_size=30))
    def check(keys):
        writer.put("‸")
        writer.type(keys)
        expected = ""
        for key in keys:
            expected = expected[:-1] if key == "\b" else expected + key
        assert writer.text == expected + "‸"

    check()
