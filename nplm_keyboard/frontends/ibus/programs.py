"""Which program has the focus, and how its toolkit treats an input method."""

import os
import re
from dataclasses import dataclass, replace

from nplm_keyboard.frontends.ibus.screen import Screen
from nplm_keyboard.keyboard import MOVES

_QT, _XIM, _UNTOLD = "QIBusInputContext", "xim", ""
_LIBREOFFICE = ("soffice", "libreoffice")
_MOZILLA = re.compile(
    r".*(firefox|thunderbird|betterbird|librewolf|waterfox|floorp|icecat|seamonkey).*"
    r"|(tor|mullvad)[ -]browser|zen(-.*)?"
)
_GTK = re.compile(r"gtk\d?-im:(.*)", re.DOTALL)
#: Names that many programs share: toolkits, runtimes, launchers and bare process numbers.
_NAMELESS = re.compile(
    r"[\W\d]*|\.?(python|perl|ruby|java|node|electron|wine|mono|gjs|wish|tk|qt|gtk|pyside|pyqt)[\d.]*"
    r"|(__)?main(__)?(\.py)?|app(run)?|-c|-m|<?unknown>?|sun-awt-.*|focusproxy|qibusinputcontext"
)
#: Terminals and password prompts, many of which declare no purpose.
_PRIVATE = re.compile(
    r".*(terminal|term|konsole|console|askpass|pinentry|polkit|policykit|prompter|keepass)\b.*"
    r"|u?rxvt.*|st(-256color)?|foot(client)?|kitty|alacritty|ghostty|.*\.ghostty|kgx|ptyxis|tilix"
    r"|terminator|terminology|guake|yakuake|tilda|sakura|putty|keepassxc|1password|bitwarden"
)


@dataclass(frozen=True)
class Program:
    client: str  # what it told the daemon; "" where the daemon does not pass that on
    name: str  # "" if it cannot be identified
    on_x11: bool = False  # where clicks can be watched for; found out only if it matters
    blocks: bool = False  # it does nothing else until a key is answered

    @property
    def is_private(self) -> bool:
        return bool(_PRIVATE.fullmatch(self.name))

    @property
    def counts_utf16(self) -> bool | None:
        """None if that is unknown."""
        return None if self.client == _UNTOLD else self.client == _QT

    @property
    def resets_between_fields(self) -> bool:
        """Qt has one input context for all its fields: a reset is the only sign of a new one."""
        return self.client in (_QT, _UNTOLD)

    @property
    def keys_that_reset(self) -> tuple[str, ...]:
        """GTK resets the input method after these, as it does after a click."""
        return {_QT: (), _UNTOLD: ("Backspace",)}.get(self.client, ("Backspace", "Enter", *MOVES))

    @property
    def omits_last_space(self) -> bool:
        """LibreOffice tells the caret's sentence, without the spaces after it."""
        return self.name.startswith(_LIBREOFFICE)

    @property
    def hides_clicks(self) -> bool:
        """LibreOffice says nothing of a click until the next key, and Firefox nothing at all."""
        return self.name.startswith(_LIBREOFFICE) or self.is_edited_by_keys

    @property
    def misses_clicks(self) -> bool:
        return self.must_not_be_read and not self.on_x11

    @property
    def must_not_be_read(self) -> bool:
        """Once asked, Firefox resets after every letter, and stops telling at the first pick."""
        return bool(_MOZILLA.fullmatch(self.name))

    @property
    def is_edited_by_keys(self) -> bool:
        """So no word is held back, though its text is not read."""
        return self.must_not_be_read and self.on_x11

    @property
    def completes_inline(self) -> bool:
        """Its address fields show the rest of a contact selected, which a Backspace would take."""
        return "thunderbird" in self.name or "betterbird" in self.name

    @property
    def nests_keys(self) -> bool:
        """GTK 4 may take the next key while it waits for an answer, and act on that one first."""
        return self.client.startswith("gtk4-im:") and not self.blocks

    @property
    def needs_keys_forwarded(self) -> bool:
        """One that blocks acts on a key handed back before it reads the edit made for that key.

        XIM always does, and Qt does not say whether it will. GTK 4 would lose a forwarded key.
        """
        gtk3 = self.client.startswith(("gtk-im:", "gtk3-im:"))
        return self.client in (_XIM, _QT) or (gtk3 and self.blocks)

    @property
    def keys_overtake_edits(self) -> bool:
        """Assumed of any toolkit that is not known to keep the two in order."""
        return self.client not in (_XIM, _QT) and (self.blocks or not _GTK.fullmatch(self.client))


def identify(client: str, screen: Screen) -> Program:
    name = ""
    if gtk := _GTK.fullmatch(client):
        name = gtk[1]
    elif client in (_QT, _XIM) or (client == _UNTOLD and "WAYLAND_DISPLAY" not in os.environ):
        name = screen.focused_class()
    name = name.partition(" (")[0].strip().lower()  # Chromium adds its profile's folder
    program = Program(client, "" if _NAMELESS.fullmatch(name) else name)
    return replace(program, on_x11=program.must_not_be_read and bool(screen.focused_class()))
