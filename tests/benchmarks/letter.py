"""The keys that one letter takes in a running editor, which is read as a screen reader reads it.

Needs xdotool, a window manager and the system's Python with python3-pyatspi:
    /usr/bin/python3 tests/benchmarks/letter.py one-finger .venv/bin/nplm-keyboard
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pyatspi
from gi.repository import GLib

LETTER = """Dear Anna,

Thank you for the photos of the garden. I did not receive them until Monday, because the post was \
slow. The roses look wonderful!

We are going to London in March to see my sister's new house. Would you and Tarnowick like to come \
with us? It is not necessary to book a room, as she has plenty of space.

Please let me know by Friday if you can. I hope that Tarnowick is feeling better, and I look \
forward to seeing you both.

Best wishes,
Marta"""
MISSPELT = {"receive": "recieve", "necessary": "nesesery"}
MISPICKED = "roses"  # the writer first takes its neighbour in the list
KEYS = {" ": "space", "\n": "Return", ",": "comma", ".": "period", "'": "apostrophe"}
SHIFTED = {"?": "shift+slash", "!": "shift+1"}
SETTINGS = {
    "chords": {},
    "one-finger": {"automatic_capitals": True},
    "one-switch": {"automatic_capitals": True, "scanning": True, "scan_seconds": 0.7},
}


def wait(condition, seconds=30):
    end = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < end:
        time.sleep(0.04)
        while GLib.MainContext.default().iteration(False):
            pass
    return result


def find(name):
    for program in pyatspi.Registry.getDesktop(0):
        if found := pyatspi.findDescendant(program, lambda part: part.name == name):
            return found
    return None


class Writer:
    """Reads every list, and takes a word as soon as it is there."""

    def __init__(self, way):
        self.way, self.keys, self.chords, self.heard = way, 0, 0, []
        self.document = wait(lambda: find("Document")).queryText()
        self.slots = list(find("Suggestions"))[:5]
        pyatspi.Registry.registerEventListener(
            lambda event: self.heard.append(event.any_data), "object:announcement"
        )

    @property
    def text(self):
        return self.document.getText(0, -1)

    def press(self, *chords, writes=True):
        before = self.text
        self.keys += sum(len(chord.split("+")) for chord in chords)
        self.chords += sum("+" in chord for chord in chords)
        subprocess.run(["xdotool", "key", "--delay", "40", *chords], check=True)
        assert not writes or wait(lambda: self.text != before), chords

    def listed(self):
        wait(lambda: self.slots[0].name != "1 empty", seconds=3)
        return [re.sub(r"^\d | \(\w+\)$", "", slot.name) for slot in self.slots]

    def pick(self, place):
        self.heard.clear()
        if self.way == "one-switch" and place:
            assert wait(lambda: self.slots[place].name in self.heard)
        self.press("Tab" if self.way == "one-switch" else f"F{place + 1}")

    def list_marks(self):
        self.press("F10", writes=False)
        assert wait(lambda: self.slots[0].name == "1 question mark")

    def mark(self, mark):
        if mark not in SHIFTED or self.way == "chords":
            self.press((KEYS | SHIFTED)[mark])
            return
        self.list_marks()
        self.pick([*SHIFTED].index(mark))

    def word(self, word):
        """With no chord, a capital is automatic, comes from the list, or else from F10's."""
        letters = MISSPELT.get(word, word if self.way == "chords" else word.lower())
        for letter in letters:
            if word in self.listed():
                break
            self.press("shift+" * letter.isupper() + KEYS.get(letter, letter.lower()))
        else:
            if self.text.endswith(word) or word == "I":
                return
            if word not in self.listed():
                self.list_marks()
        if word == MISPICKED:
            self.pick(abs(self.listed().index(word) - 1))
            self.press("ctrl+z" if self.way == "chords" else "F9")
        self.pick(self.listed().index(word))

    def write(self):
        for part in re.finditer(r"[\w']+|.", LETTER, re.DOTALL):
            if part[0][0].isalpha():
                self.word(part[0])
            elif not (part[0] == " " and self.text.endswith(" ")):
                self.mark(part[0])
        self.press(*(["ctrl+s"] if self.way == "chords" else ["Alt_L", "f", "s"]), writes=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=SETTINGS)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="what starts nplm-keyboard")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        path, profile = Path(home, "letter.txt"), Path(home, "profile")
        profile.mkdir()
        settings = SETTINGS[options.way] | {"hint_dismissed": True, "learning": "off"}
        (profile / "settings.json").write_text(json.dumps(settings))
        variables = {"NPLM_KEYBOARD_HOME": home, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        editor = subprocess.Popen([*options.command, "edit", path], env=os.environ | variables)
        try:
            writer = Writer(options.way)
            assert wait(lambda: writer.listed()[0] != "empty")
            writer.write()
            assert wait(path.exists, seconds=10), writer.text
            assert path.read_text().rstrip() == LETTER, path.read_text()
        finally:
            editor.terminate()
            editor.wait()
    print(f"{len(LETTER)} characters: {writer.keys} keys, {writer.chords} chords")
