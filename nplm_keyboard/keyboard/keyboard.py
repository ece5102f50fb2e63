"""Keys in; edits and a list out. Every front end that takes keys goes through this."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from nplm_keyboard.assistant.events import Delay
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.keyboard.bindings import Bindings, place_of
from nplm_keyboard.keyboard.field import Ability, Edit, Field, Host, Origin, OwnField
from nplm_keyboard.keyboard.keys import Key, Modifier
from nplm_keyboard.keyboard.listing import Listing
from nplm_keyboard.keyboard.pages import OwnPage, Page
from nplm_keyboard.keyboard.presence import Presence
from nplm_keyboard.keyboard.remembering import RememberedPage
from nplm_keyboard.keyboard.view import View
from nplm_keyboard.keyboard.writing import Writing
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS

# How long a pick may hold back the keys behind it. Only a stalled predictor gets near this.
_PATIENCE_SECONDS = 5


class Keyboard:
    """It owns no thread or timer. Call it on the loop's thread; only `settle` ever waits."""

    def __init__(
        self, jobs: Jobs, field: Field, show: Callable[[View], None], host: Host | None = None
    ) -> None:
        """With no `host` the field is one of our own, and must be an `OwnField`."""
        self._jobs, self._field, self._show = jobs, field, show
        self._page: Page
        if host is not None:
            self._page = RememberedPage(jobs, field, host)
        elif isinstance(field, OwnField):
            self._page = OwnPage(jobs, field)
        else:
            raise TypeError("A field in another program needs a host.")
        self._writing = Writing(self._page, jobs.preferences)
        self._list = Listing(jobs, self._page, self._writing, self._list_changed)
        self._bindings = Bindings(jobs.preferences.now)
        self._editor = Presence()
        self.keys_saved = self._writing.keys_saved
        self.view = View()
        self._closed = self._composing = False
        self._awaited: tuple[int, Key] | None = None  # a pick made before its list arrived
        self._held_keys: deque[Key] = deque()
        self._last_command: str | None = None
        self._patience = Delay(jobs.loop, lambda: self._list.offers.finish(0))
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
        return self._awaited is not None

    def would_wait(self, key: Key) -> bool:
        """Whether the key picks from a list that is still on its way."""
        action = self._bindings.action(key) or ""
        picks = action == "accept" or place_of(action) is not None
        return picks and self._list.offers.pending and self._is_for_the_list(key)

    def press(self, key: Key) -> bool:
        """False: the field acts as usual."""
        if not self.active:
            return False
        if self._awaited and key.resend:
            self._held_keys.append(key)
            return True
        if self._awaited and not key.repeat:
            self._awaited = None
        return self._press(key)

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
        if not self._is_for_the_list(key):
            return False
        place = listing.scanner.place if action == "accept" else place_of(action)
        if place is None:
            listing.turn_marks() if action == "marks" else listing.dismiss()
        elif listing.offers.pending:
            self._awaited = place, key
            self._patience.start(_PATIENCE_SECONDS)
        else:
            found = bool(listing.offers.suggestions)
            self.pick(place)
            return found
        return True

    def _is_for_the_list(self, key: Key) -> bool:
        if not self._list.is_wanted or (key.name == "Tab" and not self._takes_tab(key)):
            return False
        if self._page.host is None:
            return True
        if key.name.isdigit() and Modifier.CTRL in key.modifiers:
            return False  # browsers change tabs with these
        offers = self._list.offers
        return bool(offers.suggestions) or (offers.pending and self._jobs.assistant is not None)

    def _takes_tab(self, key: Key) -> bool:
        """Tab indents at a line's start, and in a form it must move on."""
        host, settings = self._page.host, self._jobs.preferences.now
        named = host and host.program != "" and host.program in settings.tab_programs
        if host and not (host.several_lines or named):
            return False
        indents = not (key.modifiers or settings.scanning or self._list.shows_marks)
        return not (indents and self._list.at_line_start)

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
        chosen = self._list.at(place)
        if chosen is None:
            return
        if not self._list.shows_marks:
            self._writing.accept(chosen)
        elif not self._writing.enter(chosen.word):
            self._page.apply(Edit(text=chosen.word))
        self._list.renew()

    def _list_changed(self) -> None:
        if self._awaited and not self._list.offers.pending:
            self._resume()
        view = self._list.view(self._bindings, self._accepts)
        if view != self.view:
            self.view = view
            self._show(view)

    def _accepts(self) -> bool:
        keys = map(Key.named, self._bindings.chords["accept"])
        return any(key.name != "Tab" or self._takes_tab(key) for key in keys)

    def _resume(self) -> None:
        awaited, self._awaited = self._awaited, None
        self._patience.stop()
        if awaited:
            place, key = awaited
            if self._page.host and not self._list.offers.suggestions and key.resend:
                self._replay(key, self._type(key))
            else:
                self.pick(place)
        while self._held_keys and not self._awaited:
            key = self._held_keys.popleft()
            self._replay(key, self._press(key))

    def _replay(self, key: Key, taken: bool) -> None:
        if key.resend and not taken:
            key.resend()

    def settle(self) -> None:
        """Finish a waiting pick and the keys behind it, before the text is saved or used."""
        while self._awaited:
            self._list.offers.finish(_PATIENCE_SECONDS)
            if self._awaited and not self._list.offers.pending:
                self._resume()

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
        if self._page.host:
            self._awaited = None
            self._list.forget_dismissal()
        self._page.moved(caret, selecting)
        self._writing.interrupt()
        self._list.renew()
        if self._held_keys and not self._awaited:
            self._resume()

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

    def release(self) -> None:
        """Hand any held text over to the field."""
        if isinstance(self._page, RememberedPage):
            self._page.release()

    def compose(self, composing: bool) -> None:
        """An input method or a dead key has begun or ended."""
        if composing != self._composing:
            self._composing = self._list.suspended = composing
            self._list.renew()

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
        self._awaited = self._last_command = None
        self._held_keys.clear()
        self._page.forget()
        self._writing.interrupt()
        self._list.renew()
