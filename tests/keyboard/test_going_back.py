"""Corrections in a program that neither shares its text nor reports what a key did."""

import random
import re
from dataclasses import replace

import pytest
import regex

from nplm_keyboard.keyboard import Ability, Key, Modifier
from tests.keyboard.driver import StringWriter
from tests.keyboard.test_other_programs import ABLE, ALLOWED, BLIND, LETTER, UNABLE, stored_after

each_field = pytest.mark.parametrize("abilities", [BLIND, UNABLE], ids=str)
MAIL = (
    "We sailed to Velmora today. They all like Tarnowick.\n"
    "Then we met Quenby there.\n\n"
    "It was cold in Marlowe. My boss is a Zorblatt. "
)
NAMES = ("velmora", "tarnowick", "quenby", "marlowe", "zorblatt")


class Program:
    """A true text box. Each character has a number, so that its fate can be followed."""

    def __init__(self, abilities, width=30):
        self.abilities, self.width = abilities, width
        self.cells, self.caret, self.anchor, self.held, self.count = [], 0, 0, "", 0

    @property
    def text(self):
        return "".join(character for character, _ in self.cells)

    def around(self, before, after):
        return self.text[: self.caret][-before:], self.text[self.caret :][:after]

    def apply(self, edit):
        assert not edit.before or Ability.DELETES_BEHIND in self.abilities
        self.anchor -= edit.before
        if edit.before or edit.text or edit.held:
            self.enter(edit.text)
        self.held = edit.held

    def enter(self, text):
        start, end = sorted((self.caret, self.anchor))
        self.cells[start:end] = [(one, self.count + n) for n, one in enumerate(text)]
        self.count += len(text)
        self.caret = self.anchor = start + len(text)

    def act(self, key):
        if key.typed:
            self.enter(key.typed)
        elif key.chord == "Ctrl+A":
            self.anchor, self.caret = 0, len(self.cells)
        elif key.name in ("Backspace", "Del"):
            if self.anchor == self.caret:
                self.anchor = self._place_after(key)
            self.enter("")
        elif (place := self._place_after(key)) is not None:
            self.caret = place
            self.anchor = self.anchor if Modifier.SHIFT in key.modifiers else place

    def _place_after(self, key):
        text, caret, far = self.text, self.caret, Modifier.CTRL in key.modifiers
        if key.name in ("Left", "Backspace"):
            return regex.match(r"(?r)\w*\W*" if far else r"(?r)\X?", text[:caret]).start()
        if key.name in ("Right", "Del"):
            return regex.match(r"\W*\w*" if far else r"\X?", text, pos=caret).end()
        rows = [row.span() for row in re.finditer(rf"(?m)^$|.{{1,{self.width}}}", text)]
        row = max(n for n, (start, _) in enumerate(rows) if start <= caret)
        if key.name in ("Home", "End"):
            return ((0, len(text)) if far else rows[row])[key.name == "End"]
        if step := {"Up": -1, "Down": 1}.get(key.name):
            start, end = rows[min(max(0, row + step), len(rows) - 1)]
            return min(start + caret - rows[row][0], end)
        return None


class Writer(StringWriter):
    """It keeps the sittings that the store was given, with their passages."""

    def __init__(self, opener, abilities):
        super().__init__(opener, LETTER, abilities)
        self.configure(**ALLOWED)
        self.visit(Program(abilities))

    def visit(self, program):
        self.keyboard.close()
        self.field = program
        self.focus()

    def _act(self, key):
        self.field.act(key)

    def click(self, place):
        self.field.enter(self.field.held)
        self.field.held, self.field.caret, self.field.anchor = "", place, place
        self.keyboard.moved()

    def run(self, *steps):
        """Text with a space, and chords."""
        for step in steps:
            self.type(step) if " " in step else self.press(step)
            self.clock.advance(2)


@pytest.fixture
def writer(open_assistant, abilities):
    writer = Writer(open_assistant, abilities)
    yield writer
    writer.leave()


@each_field
@pytest.mark.parametrize(
    ("steps", "sentences_kept"),
    [
        (["Left"] * 3 + ["Backspace"], 4),
        (["Left"] * 9 + ["Right", "Del", "End", "So on. ", "Left", "Left", "Backspace"], 4),
        (["Left"] * 20 + ["Backspace"] * 8, 3),
        (["Ctrl+Left", "Ctrl+Shift+Left", "no "], 4),
        (["Shift+Home", "Del"], 3),
        (["Up", "Backspace"], 1),
        (["Up", "Up", "End", "Backspace"], 0),
        (["Ctrl+Home", "Ctrl+End", "And so on", "Left", "Backspace"], 5),
        (["Ctrl+Home", "Well, ", "Left", "Right", "Del"], 0),
        (["PgUp", "Backspace"], 0),
        (["Left", "Shift+Del"], 0),
        (["Left", "Ctrl+Z"], 0),
        (["שלום לכולם", "Right", "Backspace"], 0),
    ],
    ids=str,
)
def test_a_correction_costs_only_what_the_caret_went_back_over(writer, home, steps, sentences_kept):
    writer.run(MAIL, *steps)
    stored = stored_after(writer, home)
    assert tuple(name for name in NAMES if name.encode() in stored) == NAMES[:sentences_kept]


@each_field
def test_a_click_may_have_selected_anything(writer, home):
    writer.run(MAIL, "Left")
    writer.click(5)
    writer.run("Left", "Backspace")
    assert b"velmora" not in stored_after(writer, home)


@each_field
@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("Please ask @quen\nabout it. ", ["Shift+Home", "Del"]),  # Enter may have chosen a name
        ("Fine :slightly_smiling_face: ", ["Left"] * 9 + ["Backspace"]),
    ],
)
def test_a_program_may_have_shortened_what_was_typed(writer, home, typed, keys):
    writer.run(MAIL + typed, *keys)
    stored = stored_after(writer, home)
    assert (b"velmora" in stored, b"zorblatt" in stored) == (True, False)


@each_field
def test_where_clicks_are_missed_a_deletion_may_take_anything(open_assistant, abilities, home):
    writer = StringWriter(open_assistant, replace(LETTER, misses_clicks=True), abilities)
    writer.configure(**ALLOWED)
    writer.type(MAIL)
    writer.press("Del")
    assert b"velmora" not in stored_after(writer, home)


@pytest.mark.parametrize("abilities", [ABLE])
def test_a_click_after_a_short_correction_is_seen_in_the_text(writer, home):
    writer.run(MAIL, "Left", "Left")
    writer.type("o")
    writer.press("End")
    writer.field.caret = writer.field.anchor = MAIL.index("Velmora")
    writer.keyboard.reread()
    writer.press("Del")
    assert b"velmora" not in stored_after(writer, home)


@each_field
def test_a_secret_goes_once_its_cue_is_mended(writer, home):
    writer.run("We sailed to Velmora today. My passwxrd is:\nThe big Zorblatt one. ")
    writer.run(*["Left"] * 29, "Backspace")
    writer.type("o")
    writer.press("End")
    assert "My password is:" in writer.field.text
    stored = stored_after(writer, home)
    assert (b"velmora" in stored, b"zorblatt" in stored) == (True, False)


@each_field
@pytest.mark.parametrize("move", ["Left", "End", "click", "focus"])
@pytest.mark.parametrize(
    ("word", "is_learned"),
    [("Quenby", True), ('"Quenby', True), ("quenby", False), ("QUENBY", False)],
)
def test_a_first_word_is_learned_unless_it_may_be_half_of_one(writer, home, move, word, is_learned):
    if move != "focus":
        writer.type("We sailed to Vel")
        writer.click(16) if move == "click" else writer.press(move)
    writer.type(f"{word} came with all our friends. ")
    stored = stored_after(writer, home)
    assert (b"with all our friends." in stored, b"quenby" in stored) == (True, is_learned)


BACK = ["Left", "Left", "Ctrl+Left", "Up", "Home", "Shift+Left", "Ctrl+Shift+Left", "Shift+Up"]
OTHERS = [
    "Right",
    "Ctrl+Right",
    "Down",
    "End",
    "Ctrl+End",
    "Shift+Right",
    "Shift+End",
    "Shift+Home",
]
ERASING = ["Backspace", "Backspace", "Del", "Ctrl+Backspace", "Ctrl+Del"]
RARE = ["Ctrl+Home", "Ctrl+A", "Ctrl+S", "Shift+Down"]


def random_keys(chance):
    """Each word is unlike any other, so that it can be found again."""
    for _ in range(chance.randint(4, 25)):
        if chance.random() < 0.45:
            for _ in range(chance.randint(1, 3)):
                words = ("".join(chance.choices("bdfgjqxz", k=7)) for _ in range(4))
                marks = chance.choices([" ", " ", " ", ", ", " - ", " 👩‍👩‍👧 "], k=3)
                ends = [*marks, chance.choice([". ", ". ", ".\n", ".\n\n", " "])]
                text = "".join(map(str.__add__, words, ends)).capitalize()
                yield from (Key("Enter") if one == "\n" else Key("", one) for one in text)
        else:
            chords = chance.choices([BACK, OTHERS, ERASING, RARE], [6, 4, 4, 1])[0]
            yield from [Key.named(chance.choice(chords))] * chance.choice([1, 1, 1, 2, 5, 30])


def try_random_keys(writer, seed):
    """Returns the words that stay learned, and those that stand in the field as they were typed."""
    chance, sittings = random.Random(seed), {}
    writer.jobs.store_typed = lambda sitting, passages, _: sittings.update({sitting: passages})
    width = chance.choice([12, 40, 9999])
    writer.visit(Program(writer.field.abilities, width))
    plain, typed = Program(None, width), ""
    for key in random_keys(chance):
        writer.send(key)
        plain.act(key)
        typed += key.typed
        if chance.random() < 0.02:
            writer.clock.advance(2)
    writer.keyboard.release()
    assert writer.field.text == plain.text, seed
    writer.keyboard.close()
    standing = {number for _, number in plain.cells}
    words = re.finditer(r"\w{7}", typed)
    intact = {word[0] for word in words if standing.issuperset(range(*word.span()))}
    passages = " ".join(passage for read in sittings.values() for passage in read())
    # Backspace can join letters into a word that was never typed in one go.
    learned = {word for word in re.findall(r"\w+", passages) if word not in plain.text}
    return learned - intact, set(re.findall(r"\w+", passages)), intact


@each_field
def test_random_keys_lose_no_text_and_leave_nothing_deleted_in_the_store(writer):
    kept = 0
    for seed in range(40):
        deleted, learned, _ = try_random_keys(writer, seed)
        assert not deleted, seed
        kept += len(learned)
    assert kept > 300
