"""The text as the keyboard knows it, in a field of our own."""

from abc import ABC, abstractmethod

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.authorship import Authorship
from nplm_keyboard.keyboard.field import Edit, Host, Origin, OwnField
from nplm_keyboard.keyboard.keys import Key
from nplm_keyboard.keyboard.learning import Learner
from nplm_keyboard.keyboard.passages import Excerpt, excerpts
from nplm_keyboard.text.caret import MAX_CHUNK


class Page(ABC):
    """The typing rules see only this, so they are the same whatever the field can do."""

    caret = 0
    wants_list = True
    knows_start = True  # that the text begins where `around` says
    host: Host | None = None

    def __init__(self, jobs: Jobs, program: str | None) -> None:
        self.learner = Learner(jobs, program, self._excerpts)

    @property
    def wants_capitals(self) -> bool:
        """Not where a sentence's start is a guess, nor in what may be a password or a search."""
        if self.host is None:
            return self.wants_list
        before = self.around(MAX_CHUNK, 0)[0]
        return " " in before.strip() or (
            self.host.several_lines and (self.knows_start or bool(before.strip()))
        )

    def forget(self) -> None:
        """Keep what the text taught, and nothing of the text."""
        self.learner.commit()

    @abstractmethod
    def _excerpts(self, authorship: Authorship) -> list[Excerpt]: ...

    @abstractmethod
    def around(self, before: int, after: int) -> tuple[str, str]: ...

    @abstractmethod
    def apply(self, edit: Edit, origin: Origin = Origin.TYPED, reach: int = 0) -> None:
        """A later edit may reach back over the last `reach` characters before the caret."""

    @abstractmethod
    def can(self, edit: Edit) -> bool: ...

    @abstractmethod
    def act(self, key: Key) -> bool:
        """Have a key do what it usually does. False leaves that to the field."""

    @abstractmethod
    def moved(self, caret: int, selecting: bool) -> None: ...


class OwnPage(Page):
    def __init__(self, jobs: Jobs, field: OwnField) -> None:
        super().__init__(jobs, None)
        self._field = field

    def _excerpts(self, authorship: Authorship) -> list[Excerpt]:
        return excerpts(authorship.runs, self._field.between, self.caret)

    def around(self, before: int, after: int) -> tuple[str, str]:
        return self._field.around(before, after)

    def apply(self, edit: Edit, origin: Origin = Origin.TYPED, reach: int = 0) -> None:
        start = self.caret - edit.before
        self._field.apply(edit)
        self.learner.edited(start, edit.before + edit.after, edit.text, origin)
        self.caret = start + len(edit.text) + edit.move

    def can(self, edit: Edit) -> bool:
        return True

    def act(self, key: Key) -> bool:
        return False

    def moved(self, caret: int, selecting: bool) -> None:
        self.caret, self.wants_list = caret, not selecting
