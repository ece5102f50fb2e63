"""The writer's preferences. Each is declared once, with its type, range and default."""

from contextlib import suppress
from typing import Annotated, Any, Literal, get_origin, get_type_hints

import msgspec
from msgspec import Meta, Struct

MAX_SUGGESTIONS = 9
MIN_FONT_SIZE, MAX_FONT_SIZE = 6, 96
Seconds = Annotated[float, Meta(ge=0.2, le=10)]


class Settings(Struct, frozen=True):
    suggestions: Annotated[int, Meta(ge=1, le=MAX_SUGGESTIONS)] = 5
    placement: Literal["both", "strip", "inline"] = "both"
    tab_accepts: bool = True
    function_keys_pick: bool = True
    control_digits_pick: bool = True
    bare_digits_pick: bool = False
    #: The keys of each action or command that does not have its usual ones.
    keys: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    backspace_undoes_pick: bool = False
    automatic_space: bool = True
    automatic_capitals: bool = False
    skip_passed_over: bool = False
    list_position: Literal["strip", "caret"] = "strip"
    list_direction: Literal["across", "down"] = "across"
    scanning: bool = False
    scan_seconds: Seconds = 1.0
    dwell: bool = False
    dwell_seconds: Seconds = 1.0
    opening_language: str = "en"  # offered in a document that has no words yet
    languages: tuple[str, ...] = ()  # the codes of those in use; empty for all that are installed
    model: str = ""  # the editor's model folder; empty for the bundled ones
    font_family: str = ""  # empty for the system's
    font_size: Annotated[int, Meta(ge=MIN_FONT_SIZE, le=MAX_FONT_SIZE)] = 14
    theme: Literal["system", "light", "dark", "high-contrast"] = "system"
    line_spacing: Annotated[int, Meta(ge=100, le=300)] = 100  # per cent
    letter_spacing: Annotated[int, Meta(ge=100, le=150)] = 100  # per cent
    line_width: Annotated[int, Meta(ge=20, le=300)] = 90  # characters
    page_tint: Literal["none", "cream", "yellow", "green", "blue", "pink", "grey"] = "none"
    underline_errors: bool = True
    speak_suggestions: bool = False
    speak_typing: Literal["off", "words", "sentences", "both"] = "off"
    voice: str = ""  # empty for one that suits the text
    speech_rate: Annotated[int, Meta(ge=-10, le=10)] = 0
    learning: Literal["ask", "on", "paused", "off"] = "ask"
    fine_tune_when_idle: bool = False
    learning_programs: tuple[str, ...] = ()  # other programs in which the writer allows learning
    muted_programs: tuple[str, ...] = ()  # those that get no suggestions
    tab_programs: tuple[str, ...] = ()  # those in which Tab picks in any field
    hint_dismissed: bool = False
    recent_files: tuple[str, ...] = ()
    open_files: tuple[str, ...] = ()  # when the editor last closed
    window: str = ""  # its place and size, as Qt writes them
    keys_saved: dict[str, int] = msgspec.field(default_factory=dict)  # by each week's Monday


#: Settings that belong to one machine or to a consent given there, so no import brings them.
LOCAL_SETTINGS = (
    "learning",
    "fine_tune_when_idle",
    "learning_programs",
    "recent_files",
    "open_files",
    "window",
    "voice",
    "model",
)


def range_of(name: str) -> tuple[float, float]:
    """The least and the most that a numeric setting may be."""
    limits = get_type_hints(Settings, include_extras=True)[name].__metadata__[0]
    return limits.ge, limits.le


def settings_from(stored: dict[str, Any]) -> Settings:
    """A bad value resets only itself."""
    good = {}
    for field in msgspec.structs.fields(Settings):
        with suppress(KeyError, msgspec.ValidationError):
            value = stored[field.name]
            if isinstance(value, str) and (
                get_origin(field.type) is Literal or field.name == "opening_language"
            ):
                value = value.strip().lower()
            good[field.name] = msgspec.convert(value, field.type, strict=False)
    return Settings(**good)
