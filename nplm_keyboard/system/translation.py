"""Messages in the reader's language, from gettext catalogues. Commands stay in English."""

import os
import re
import string
import sys
from gettext import GNUTranslations, NullTranslations

from nplm_keyboard.system.bundled import RESOURCES

CATALOGUES = RESOURCES / "translations"
#: Locales that are written as a catalogue of another name is.
_WRITTEN_AS = dict.fromkeys(["zh_SG", "zh_MY", "zh_Hans"], "zh_CN")

_catalogue = NullTranslations()


def system_locale() -> str:
    """The first language that the user reads, such as `de_AT`; empty if none is named."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = re.split("[:.@]", next(filter(None, names), ""))[0]
    return "" if name in ("C", "POSIX") else name


def use_locale(name: str) -> bool:
    """Use the catalogue for a locale (`zh_SG`, `zh-Hans-CN`), and say whether there is one."""
    global _catalogue
    language, *rest = re.split("[-_]", name)
    choices = [*(f"{language}_{part}" for part in rest[:1]), language]
    for choice in choices:
        path = CATALOGUES / f"{_WRITTEN_AS.get(choice, choice)}.mo"
        if path.is_file():
            with path.open("rb") as file:
                _catalogue = GNUTranslations(file)
            return True
    _catalogue = NullTranslations()
    return False


class _Formatter(string.Formatter):
    """Writes numbers with the marks that the catalogue's own `1,000.5` has."""

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        if not isinstance(value, int | float):
            return text
        sample = _catalogue.gettext("1,000.5")
        return text.translate(str.maketrans(",.", sample[1] + sample[5]))


def tr(template: str, *values: object) -> str:
    """`template` must be a literal, so that a test can hold the catalogues to the source."""
    return _Formatter().format(_catalogue.gettext(template), *values)


def tr_count(number: int, one: str, several: str) -> str:
    return _Formatter().format(_catalogue.ngettext(one, several, number), number)
