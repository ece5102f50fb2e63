"""Which key does what."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from nplm_keyboard.assistant import Settings
from nplm_keyboard.keyboard.keys import Key, Modifier

#: The place that stands for all the grey words.
PHRASE = -1
PICKS = tuple(f"pick_{number}" for number in range(1, 10))
_PLACES = {action: place for place, action in enumerate(PICKS)} | {"phrase": PHRASE}

Chords = dict[str, tuple[str, ...]]

#: The actions, in the order in which they get a key that several of them have.
DEFAULTS: Chords = {
    "accept": ("Tab",),
    **{action: (f"F{place + 1}", f"Ctrl+{place + 1}") for place, action in enumerate(PICKS)},
    "phrase": ("F11", "Shift+Tab"),
    "marks": ("F10",),
    "undo_pick": ("F9", "Ins"),
    "dismiss": ("Esc",),
}


def _picks(*chords: str) -> Chords:
    return {pick: (chord, *DEFAULTS[pick]) for pick, chord in zip(PICKS, chords, strict=False)}


#: Values for the `keys` setting.
PRESETS: dict[str, Chords] = {
    "standard": {},
    "left_hand": {"marks": ("F6",), "undo_pick": ("`",)},
    "right_hand": {
        "accept": ("\\", "Tab"),
        **_picks("Ins", "Home", "PgUp", "End", "PgDown"),
        "undo_pick": ("F9",),
        "dismiss": ("Pause", "Esc"),
    },
    "number_pad": {
        "accept": ("Num+0", "Tab"),
        **_picks(*(f"Num+{number}" for number in range(1, 10))),
        "phrase": ("Num++", "F11"),
        "marks": ("Num+*", "F10"),
        "undo_pick": ("Num+-", "F9"),
        "dismiss": ("Num+/", "Esc"),
    },
}


def place_of(action: str) -> int | None:
    return _PLACES.get(action)


@cache
def identity(chord: str) -> str:
    """The same for every way of writing a key."""
    return Key.named(chord).chord.lower()


def conflicts(chords: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    """The keys that several actions have, each with those actions."""
    users: dict[str, tuple[str, list[str]]] = {}
    for action, keys in chords.items():
        for key, chord in {identity(chord): chord for chord in keys}.items():
            users.setdefault(key, (chord, []))[1].append(action)
    return {chord: actions for chord, actions in users.values() if len(actions) > 1}


def free_of(keys: tuple[str, ...], chords: Chords) -> tuple[str, ...]:
    """A usual key gives way to a longer list's picks, and to what the writer has bound it to."""
    taken = {identity(chord) for some in chords.values() for chord in some}
    return tuple(key for key in keys if identity(key) not in taken)


def chords_in_force(settings: Settings) -> Chords:
    """Each action's keys. Places past the list's end have none, and leave theirs to others."""
    usual = DEFAULTS
    if sys.platform == "darwin":  # F11 shows the desktop there
        usual = DEFAULTS | {"phrase": ("Shift+Tab",)}
    chords = {action: settings.keys.get(action, keys) for action, keys in usual.items()}
    for place, action in enumerate(PICKS):
        digit = str(place + 1)
        switches = {
            f"F{digit}": settings.function_keys_pick,
            f"Ctrl+{digit}": settings.control_digits_pick,
        }
        keys = (digit,) * settings.bare_digits_pick + chords[action]
        chords[action] = tuple(key for key in keys if switches.get(key, True))
        if place >= settings.suggestions:
            del chords[action]
    if not settings.tab_accepts:
        chords["accept"] = tuple(key for key in chords["accept"] if key != "Tab")
    if "undo_pick" not in settings.keys:
        chords["undo_pick"] = free_of(usual["undo_pick"], chords | {"undo_pick": ()})
    if settings.backspace_undoes_pick:
        chords["undo_pick"] += ("Backspace",)
    return chords


def command_chords(usual: Chords, settings: Settings) -> Chords:
    """The keys of a window's own commands."""
    typing = chords_in_force(settings)
    return {name: settings.keys.get(name, free_of(keys, typing)) for name, keys in usual.items()}


class Bindings:
    def __init__(self, settings: Settings) -> None:
        self.chords = chords_in_force(settings)
        self._actions = {
            identity(chord): action
            for action, keys in reversed(self.chords.items())
            for chord in keys
        }
        self.phrase_label = next(iter(self.chords["phrase"]), "")
        self.labels = tuple(
            next(iter(self.chords.get(action, ())), "").removeprefix("Ctrl+") for action in PICKS
        )

    def action(self, key: Key) -> str | None:
        if key.name.isdigit():
            # Some layouts need Shift for digits, and Ctrl takes them from the number pad too.
            ignored = Modifier.SHIFT | (Modifier.KEYPAD if key.is_shortcut else Modifier(0))
            key = replace(key, modifiers=key.modifiers & ~ignored)
        return self._actions.get(key.chord.lower())
