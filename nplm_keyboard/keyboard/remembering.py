"""The text as the keyboard knows it in another program, which may tell and delete nothing."""

import unicodedata
from collections import deque
from dataclasses import replace

import regex
from rapidfuzz.distance import Prefix

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.authorship import Authorship
from nplm_keyboard.keyboard.awaiting import Awaiting
from nplm_keyboard.keyboard.field import Ability, Edit, Field, Host, Origin
from nplm_keyboard.keyboard.keys import MOVES, Key
from nplm_keyboard.keyboard.pages import Page
from nplm_keyboard.keyboard.passages import Excerpt, excerpts
from nplm_keyboard.keyboard.revising import Revising
from nplm_keyboard.text.caret import MAX_CHUNK, MAX_WORD, TAIL_CHARACTERS, last_chunk
from nplm_keyboard.text.casing import Shape, shape_of
from nplm_keyboard.text.marks import with_straight_quotes, without_marks
from nplm_keyboard.text.segmenting import takes_no_space
from nplm_keyboard.text.sentences import sentences

_COMPARED = 32  # characters, in telling one state of the text from another
_STATES_KEPT = 256
_CUE_CHARACTERS = 2 * MAX_CHUNK
_WORD_AND_STOP = regex.compile(r"\w[,;:!?]\Z")


class RememberedPage(Page):
    """It remembers what was typed since the caret last moved.

    Where the field cannot delete, the word being typed is held back as provisional text.
    """

    wants_list = knows_start = False
    host: Host

    def __init__(self, jobs: Jobs, field: Field, host: Host) -> None:
        super().__init__(jobs, host.program)
        self._field, self.host = field, host
        self._awaiting, self._revising = Awaiting(jobs, host.program), Revising(self.learner)
        self._earlier = self._awaiting.cue  # from before the caret moved; searched only for a cue
        self._inside_word = False  # the typed text may go on from letters that are not known
        self._opens_word = False  # it is sure not to. After a click, neither holds
        self._told = self._typed = self._ahead = ""
        self._held = 0  # of the typed characters
        self._states: deque[str] = deque([""], _STATES_KEPT)  # those that a late report may show
        self._past_lines: list[str] = []  # the states from before Enter, until a report is newer

    @property
    def _before(self) -> str:
        return self._told + self._typed

    @property
    def _entered(self) -> str:
        """What the field itself holds before the caret."""
        return self._told + self._typed[: len(self._typed) - self._held]

    @property
    def _holds(self) -> bool:
        return self._held > 0 or self._must_hold

    @property
    def _knows_word(self) -> bool:
        return not self._inside_word or last_chunk(self._typed) != self._typed

    @property
    def wants_capitals(self) -> bool:
        return self._knows_word and super().wants_capitals

    def _excerpts(self, authorship: Authorship) -> list[Excerpt]:
        if self.host.private:
            return []
        # A lone sentence with nothing after it is also the shape of a passphrase.
        typed = self._typed.rstrip("\n")
        lone = not typed[-1:].isspace() and len(list(sentences(typed))) < 2
        if lone and not self.host.several_lines:
            return []
        front = self._earlier + self._told
        text = front + self._typed + self._ahead
        is_whole = self.knows_start or self._opens_word or _looks_whole(self._typed)
        # A word is not learned without its first letter.
        own = (run.cut(0 if is_whole else 1, run.end) for run in authorship.runs)
        runs = [run._replace(start=run.start + len(front)) for run in own if run.text]
        return excerpts(runs, lambda start, end: text[start:end], len(front) + self.caret)

    def around(self, before: int, after: int) -> tuple[str, str]:
        return self._before[-before:] if before else "", self._ahead[:after]

    def _shortest(self, edit: Edit) -> Edit:
        before = self._before
        same = Prefix.similarity(before[max(0, len(before) - edit.before) :], edit.text)
        return replace(edit, before=edit.before - same, text=edit.text[same:])

    def can(self, edit: Edit) -> bool:
        edit, abilities = self._shortest(edit), self._field.abilities
        return (
            (edit.before <= self._held or Ability.DELETES_BEHIND in abilities)
            and (not edit.after or Ability.DELETES_AHEAD in abilities)
            and (not edit.move or Ability.MOVES_CARET in abilities)
        )

    def apply(self, edit: Edit, origin: Origin = Origin.TYPED, reach: int = 0) -> None:
        edit = self._shortest(edit)
        if not self._holds:
            self._note(edit)
            self._field.apply(edit)
            return
        loose = self._typed[len(self._typed) - self._held :]
        loose = loose[: max(0, len(loose) - edit.before)] + edit.text
        word = "" if _WORD_AND_STOP.search(loose) else last_chunk(loose)
        kept = min(len(loose), max(reach, len(word) if len(word) <= MAX_WORD else 0))
        if edit.after or edit.move or "\n" in loose or not self._must_hold:
            kept = 0
        cut, deleted = len(loose) - kept, max(0, edit.before - self._held)
        self._note(edit, held=kept)
        self._field.apply(Edit(deleted, edit.after, loose[:cut], edit.move, loose[cut:]))

    @property
    def _must_hold(self) -> bool:
        return Ability.DELETES_BEHIND not in self._field.abilities

    def _note(self, edit: Edit, held: int = 0) -> None:
        if edit.before > self._held:  # a program may report the deletion by itself
            self._states.append(self._before[: -edit.before][-_COMPARED:])
        self._revising.typing()
        within = min(edit.before, len(self._typed))
        self._told = self._told[: max(0, len(self._told) - (edit.before - within))]
        start = len(self._typed) - within
        self._typed, self._ahead = replace(edit, before=within).apply(self._typed, self._ahead)
        self.learner.edited(start, within, self._typed[start:], Origin.TYPED)
        self.caret, self._held, self.wants_list = len(self._typed), held, self._knows_word
        self._states.append(self._entered[-_COMPARED:])

    def release(self) -> None:
        """Hand the held text over to the field."""
        if self._held:
            held, self._held = self._typed[-self._held :], 0
            self._states.append(self._entered[-_COMPARED:])
            self._field.apply(Edit(text=held))

    def act(self, key: Key) -> bool:
        erases = key.name == "Backspace" and not key.is_shortcut
        if key.typed and key.name != "Enter":
            edit, ours = Edit(text=key.typed), self._holds
        elif erases and (self._held or _is_one_backspace(self._before[-1:])):
            if not self._typed:
                self._revising.pressed(key)
            edit, ours = Edit(before=1), self._held > 0
        else:
            self.release()
            self._follow_other(key)
            return False
        self.apply(edit) if ours else self._note(edit)
        return ours

    def _follow_other(self, key: Key) -> None:
        if key.typed and (self.host.several_lines or self._typed.endswith(",")):
            self._note(Edit(text=key.typed))
            return
        inside_word = self._may_be_inside_word_after(key)
        self._leave_line() if key.typed else self._start_over(keeps_cue=bool(self._typed))
        if self.host.misses_clicks:
            self._revising.trail.clear()
        self._revising.pressed(key)
        self._inside_word, self._opens_word = inside_word, _leaves_no_letters(key)

    def _may_be_inside_word_after(self, key: Key) -> bool:
        tells = Ability.READS_CONTEXT in self._field.abilities
        if tells or _leaves_no_letters(key):
            return False
        in_word = bool(last_chunk(self._typed)) if self._typed else self._inside_word
        return in_word or key.name in MOVES

    def _leave_line(self) -> None:
        """Enter may as well have sent a message, or a password, so the text begins afresh."""
        opened = [state + "\n" for state in self._past_lines[-1:]]  # by an Enter not yet reported
        past = [*self._past_lines, *opened, *filter(None, self._states)]
        self._start_over(keeps_cue=bool(self._before))
        self._past_lines = past[-_STATES_KEPT:]

    def moved(self, caret: int, selecting: bool) -> None:
        typed = self._typed
        self._start_over(keeps_cue=bool(typed))
        self._inside_word &= not typed  # a program may report the very move that a key made
        self._revising.moved(typed, selecting)

    def _start_over(self, *, keeps_cue: bool) -> None:
        self._revising.end_stretch(self._typed, self._before[-_CUE_CHARACTERS:])
        if keeps_cue:
            self._earlier = (self._earlier + self._before)[-_CUE_CHARACTERS:] + "\n"
        self._told = self._typed = self._ahead = ""
        self._states, self._past_lines = deque([""], _STATES_KEPT), []
        self.caret = self._held = 0
        self.wants_list = self.knows_start = self._opens_word = False

    def resume(self, sittings: list[str]) -> None:
        self._revising.resume(sittings)

    def forget(self) -> None:
        before = self._before[-_CUE_CHARACTERS:]
        self.moved(0, False)
        self._awaiting.leave(self._earlier, before)
        self._earlier = self._awaiting.cue

    def reread(self) -> bool:
        """Take in the text that the field tells. Returns whether the caret proves to have moved."""
        if Ability.READS_CONTEXT not in self._field.abilities:
            return False
        told, after = map(_plain, self._field.around(TAIL_CHARACTERS, MAX_CHUNK))
        before = with_straight_quotes(told)
        typed, entered = _compared(self._entered[len(self._told) :]), _compared(self._entered)
        current = _shows(before, entered[-_COMPARED:])
        states = list(map(_compared, (*self._past_lines, *self._states)))
        if not current and any(_shows(before, state) for state in states):
            return False  # a report from before the last keys
        if current and not before.endswith(entered[-_COMPARED:]):
            return False  # it agrees, and tells less than is known
        if before.endswith(typed):
            self.wants_list &= bool(self._typed) or current
            if not typed:
                # A program that tells its text may give no other sign of a click.
                self._revising.trail.confirm(lambda tail: _holds(before, tail), _COMPARED)
            self._adopt(told[: len(told) - len(typed)], after)
            return False
        if current or "" in states:
            return False
        held = self._typed[len(self._typed) - self._held :]
        # A word processor corrects earlier words by itself, while the writer types on.
        word = last_chunk(typed) or " "
        same_word = self.wants_list and before.endswith(word)
        if told or after:  # a field whose text was sent would be empty
            self._start_over(keeps_cue=bool(self._typed))
            self._revising.trail.clear()
        else:
            self.moved(0, False)
        self.wants_list = same_word
        if held:
            self._note(Edit(text=held), len(held))
        self._adopt(told, after)
        return True

    def _adopt(self, told: str, ahead: str) -> None:
        self._told, self._ahead, self.knows_start = told, ahead, True
        self._states, self._past_lines = deque([self._entered[-_COMPARED:]], _STATES_KEPT), []


def _leaves_no_letters(key: Key) -> bool:
    """In front of what is typed next."""
    return key.name in ("Enter", "Tab", "Home") or key.chord in ("Ctrl+A", "Ctrl+Backspace")


def _looks_whole(typed: str) -> bool:
    """Whether its first word can hardly be the rest of another."""
    word = without_marks(typed[:MAX_CHUNK].partition(" ")[0])
    return takes_no_space(typed[:1]) or (word[:1].isupper() and shape_of(word) == Shape.CAPITAL)


def _shows(report: str, state: str) -> bool:
    """Some programs tell only the caret's paragraph, or its sentence less the last spaces."""
    if not report:
        return state.endswith("\n")
    return any(
        report.endswith(form) or form.endswith(("\n" + report, " " + report))
        for form in (state, state.rstrip(" "))
        if form
    )


def _holds(report: str, piece: str) -> bool:
    piece = _compared(piece)
    return piece in report or _shows(report, piece)


def _plain(text: str) -> str:
    """Browsers turn a typed space into a no-break one, and Windows ends lines its own way."""
    return text.replace("\u00a0", " ").replace("\r\n", "\n").replace("\r", "\n")


def _compared(text: str) -> str:
    return with_straight_quotes(_plain(text))


def _is_one_backspace(character: str) -> bool:
    """Programs differ on how much of an emoji or an accented letter one Backspace removes."""
    return character != "" and (character.isascii() or unicodedata.category(character)[0] in "LNPZ")
