"""Keys in; edits and a list out. Every front end that takes keys goes through this."""

from collections.abc import Callable
from dataclasses import replace

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.bindings import Bindings, place_of
from nplm_keyboard.keyboard.field import Ability, Field, Host, Origin, OwnField
from nplm_keyboard.keyboard.keys import Key
from nplm_keyboard.keyboard.listing import Choices, Listing
from nplm_keyboard.keyboard.pages import OwnPage, Page
from nplm_keyboard.keyboard.presence import Presence
from nplm_keyboard.keyboard.remembering import RememberedPage
from nplm_keyboard.keyboard.view import View
from nplm_keyboard.keyboard.waiting import Waiting
from nplm_keyboard.keyboard.writing import Writing
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS


class Keyboard:
    """It owns no thread or timer. Call it on the loop's thread; only `settle` ever waits."""

    def __init__(
        self,
        jobs: Jobs,
        field: Field,
        show: Callable[[View], None],
        host: Host | None = None,
        choices: Callable[[], Choices] = list,
    ) -> None:
        """With no `host` the field is one of our own, and must be an `OwnField`.

        `choices` gives what to list at the caret in place of suggestions, if anything.
        """
        self._jobs, self._field, self._show = jobs, field, show
        self._page: Page
        if host is not None:
            self._page = RememberedPage(jobs, field, host)
        elif isinstance(field, OwnField):
            self._page = OwnPage(jobs, field)
        else:
            raise TypeError("A field in another program needs a host.")
        self._writing = Writing(self._page, jobs.preferences)
        self._list = Listing(jobs, self._page, self._writing, choices, self._list_changed)
        self._bindings = Bindings(jobs.preferences.now)
        self._editor = Presence()
        self.keys_saved = self._writing.keys_saved
        self.finished_words = self._writing.finished_words
        self.view = View()
        self._closed = self._composing = False
        self._waiting = Waiting(jobs.loop, self._list.offers, self._press)
        self._last_command: str | None = None
        jobs.preferences.changed.connect(self._follow_settings)
        jobs.profile_changed.connect(self._list.renew)
        self.reread()
        self._list.renew()

    @property
    def active(self) -> bool:
        host = self._page.host
        if host is None or self._closed:
            return not self._closed
        muted = host.program != "" and host.program in self._jobs.preferences.now.muted_programs
        # Our editor cannot gain the focus in mid-word, so that is not asked at every key.
        return not (host.private or muted or (not self._page.caret and self._editor.is_claimed))

    @property
    def waiting(self) -> bool:
        """Whether a pick is waiting for its list."""
        return bool(self._waiting)

    def would_wait(self, key: Key) -> bool:
        """Whether the key picks from a list that is still on its way."""
        action = self._bindings.action(key) or ""
        picks = action == "accept" or place_of(action) is not None
        return picks and self._list.offers.pending and self._list.takes(key)

    def press(self, key: Key) -> bool:
        """False: the field acts as usual."""
        if not self.active:
            return False
        return self._waiting.holds(key) or self._press(key)

    def _press(self, key: Key) -> bool:
        if key.repeat and key.chord == self._last_command:
            return True  # a held key counts once
        self._last_command = None
        action = None if self._composing else self._bindings.action(key)
        if action and self._command(action, key):
            self._last_command = key.chord
            return True
        return self._type(key)

    def _command(self, action: str, key: Key) -> bool:
        page, listing = self._page, self._list
        if action == "undo_pick":
            return self._undo_pick()
        if action == "marks" and page.host is None and page.wants_list:
            listing.turn_marks()
            return True
        if not self._list.takes(key):
            return False
        place = listing.scanner.place if action == "accept" else place_of(action)
        if place is None:
            listing.turn_marks() if action == "marks" else listing.dismiss()
        elif listing.offers.pending:
            self._waiting.begin(lambda: self._pick_late(place, key))
        else:
            found = bool(listing.offers.suggestions)
            self.pick(place)
            return found
        return True

    def _type(self, key: Key) -> bool:
        plain = not key.is_shortcut
        undoes = key.chord == "Ctrl+Z" and Ability.UNDOES not in self._field.abilities
        if undoes and self._undo_pick():
            return True
        if key.name == "Backspace" and plain:
            taken = self._writing.undo_capital()
        else:
            taken = key.typed != "" and self._writing.enter(key.typed)
        if not taken and self._page.host:
            self._writing.interrupt()
            taken = self._page.act(key)
            self._writing.note_typed(key.typed)
            if not self._page.wants_list:
                self._list.forget_dismissal()
        if taken or self._page.host or self._list.shows_marks:
            self._list.renew()
        return taken

    def _undo_pick(self) -> bool:
        if undone := self._writing.undo_pick():
            self._list.renew()
        return undone

    def pick(self, place: int) -> None:
        if self._list.choose(place):
            self._list.renew()

    def _pick_late(self, place: int, key: Key) -> None:
        if self._list.offers.suggestions or not (self._page.host or key.typed):
            self.pick(place)
        elif key.resend and not self._type(key):
            key.resend()  # no list came, so the key was the field's

    def _list_changed(self) -> None:
        self._waiting.resume()
        view = self._list.view(self._bindings)
        if view != self.view:
            self.view = view
            self._show(view)

    def settle(self) -> None:
        """Finish a waiting pick and the keys behind it, before the text is saved or used."""
        self._waiting.settle()

    def correct(self, start: int, end: int, text: str) -> None:
        """Put `text` in place of a span round the caret, as a pick that can be undone."""
        self._writing.correct(start, end, text)
        self._list.renew()

    def renew(self) -> None:
        """Make the list again, as the choices at the caret have changed."""
        self._list.renew()

    def edited(self, start: int, removed: int, added: str, origin: Origin) -> None:
        """A field of our own has changed."""
        self._page.learner.edited(start, removed, added, origin)
        self._writing.interrupt()
        if origin is Origin.TYPED:
            self._page.moved(start + len(added), False)
            self._writing.note_typed(added)
        self._list.renew()

    def moved(self, caret: int = 0, *, selecting: bool = False) -> None:
        """Another program's field need not say where to."""
        self._page.moved(caret, selecting)
        self._writing.interrupt()
        if self._page.host:
            self._list.forget_dismissal()
            self._waiting.drop_pick()
        self._list.renew()

    def reread(self) -> None:
        """Another program has told its text anew."""
        if isinstance(self._page, RememberedPage) and self.active:
            known = self._page.around(TAIL_CHARACTERS, MAX_CHUNK)
            if self._page.reread():
                self._writing.interrupt()
            if known != self._page.around(TAIL_CHARACTERS, MAX_CHUNK):
                self._list.renew()

    def describe(self, host: Host) -> None:
        """More has become known of the same field in another program."""
        if isinstance(self._page, RememberedPage):
            self._page.host = replace(host, program=self._page.host.program)
            self._follow_settings()

    @property
    def unsettled(self) -> list[str]:
        return self._page.learner.unsettled

    def resume(self, unsettled: list[str]) -> None:
        """From the last keyboard, whose field this may be, after a click."""
        if isinstance(self._page, RememberedPage):
            self._page.resume(unsettled)

    def release(self) -> None:
        """Hand any held text over to the field."""
        if isinstance(self._page, RememberedPage):
            self._page.release()

    def compose(self, composing: bool) -> None:
        """An input method or a dead key has begun or ended."""
        if composing != self._composing:
            self._composing = self._list.suspended = composing
            self._list.renew()

    def focus(self, focused: bool) -> None:
        """A field of our own has gained or lost the keys, and so the switch."""
        self._list.scanner.pause(not focused)

    def store(self) -> None:
        """Learn now what would be learned in a moment."""
        self._page.learner.store()

    def commit(self) -> None:
        """The text was sent, copied or replaced: keep what it taught, whatever becomes of it."""
        self._page.learner.commit()

    def _follow_settings(self) -> None:
        self._bindings = Bindings(self._jobs.preferences.now)
        self._page.learner.follow_settings()
        if isinstance(self._page, RememberedPage) and not self.active:
            self._page.release()
            self._page.forget()
        self._list.renew()

    def close(self) -> None:
        """The field has gone, or in another program has lost the focus."""
        if self._closed:
            return
        self._jobs.preferences.changed.disconnect(self._follow_settings)
        self._jobs.profile_changed.disconnect(self._list.renew)
        self._closed = self._list.suspended = True
        self._waiting.clear()
        self._page.forget()
        self._writing.interrupt()
        self._list.renew()
        if self._page.host:
            self._jobs.drop_text()
