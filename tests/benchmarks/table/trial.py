"""One cell of the table: a row's function, run on so many words in an empty profile."""

import re
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from nplm_keyboard.assistant import open_upkeep, profile_folder
from nplm_keyboard.text.caret import TAIL_CHARACTERS
from tests.helpers import stored_bytes, write

#: Every text ends with these: a name that no model knows, and a misspelling.
NAME, SLIP = "Velmora", "recieve"
ENDING = f"\nWe did not {SLIP} it in {NAME}. They all love {NAME}.\n"
#: What is typed after the text, a key at a time, and a word that must be offered then.
TYPED, EXPECTED = "I hope that you are well, and thank you very ", "much"


def processor_seconds():
    """Of this process and all that it started, so deliberate pauses count for nothing."""
    own = psutil.Process()
    times = own.cpu_times()
    seconds = time.process_time() + times.children_user + times.children_system
    for child in own.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds


@dataclass
class Trial:
    text: str
    home: Path
    preface: str  # a full context for rows that type, as a key costs more until that is full
    size: int  # of the input: its characters, unless a row counts something else
    seconds: float | None = None

    @classmethod
    def of(cls, prose, words, home):
        end = [*re.finditer(r"\S+", prose)][words - len(ENDING.split()) - 1].end()
        text = prose[:end] + ENDING
        return cls(text, home, prose[-TAIL_CHARACTERS:] + "\n", len(text))

    @property
    def file(self):
        return write(self.home / "writing.txt", self.text)

    def fill_profile(self):
        open_upkeep().learn_files(self.file)
        assert is_name_stored()

    @contextmanager
    def timed(self):
        began = processor_seconds()
        yield
        self.seconds = processor_seconds() - began


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    words: int  # in the smaller input
    run: Callable[[Trial], None]


ROWS: list[Row] = []


def row(feature, interface, words):
    return lambda run: ROWS.append(Row(feature, interface, words, run)) or run


def is_name_stored():
    return NAME.lower().encode() in stored_bytes(profile_folder())
