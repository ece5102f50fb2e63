"""Where the writer has named a secret, and may give it after a look at another window."""

from weakref import WeakKeyDictionary

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.text.secrets import AWAITED, awaits_secret, secret_spans
from nplm_keyboard.text.sentences import ends_sentence, sentences

#: This outlives each field's keyboard, so it holds the names of programs and never their text.
_PROGRAMS: WeakKeyDictionary[Jobs, set[str]] = WeakKeyDictionary()


def ends_with_cue(text: str) -> bool:
    """Whether its last sentence names a secret."""
    worded = [one for one in sentences(text) if any(map(str.isalnum, one))]
    return bool(worded and secret_spans(worded[-1]))


class Awaiting:
    """It holds for a whole program, as nothing tells which of its fields the focus returns to."""

    def __init__(self, jobs: Jobs, program: str) -> None:
        self._programs, self._program = _PROGRAMS.setdefault(jobs, set()), program

    @property
    def cue(self) -> str:
        """To go in front of the text that is searched for secrets."""
        return f"{AWAITED}\n" if self._program in self._programs else ""

    def leave(self, typed_at: str, left_at: str) -> None:
        """Given the text up to where the writer last typed, and up to the caret."""
        if awaits_secret(typed_at) or awaits_secret(left_at):
            self._programs.add(self._program)
        elif any(map(ends_sentence, sentences(typed_at))):  # more than a search on the way
            self._programs.discard(self._program)
