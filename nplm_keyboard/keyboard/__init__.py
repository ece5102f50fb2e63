"""Typing in one field: the list, the keys, accepting, and which words are the writer's own."""

from nplm_keyboard.keyboard.bindings import PHRASE
from nplm_keyboard.keyboard.field import Ability, Edit, Field, Host, Origin
from nplm_keyboard.keyboard.keyboard import Keyboard
from nplm_keyboard.keyboard.keys import MOVES, Key, Modifier
from nplm_keyboard.keyboard.view import View

__all__ = [
    "MOVES",
    "PHRASE",
    "Ability",
    "Edit",
    "Field",
    "Host",
    "Key",
    "Keyboard",
    "Modifier",
    "Origin",
    "View",
]
