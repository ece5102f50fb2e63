"""macOS has no input method of ours."""

from nplm_keyboard.system.anywhere.state import Status
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.translation import tr


def _explanation() -> str:
    return tr("On macOS only the editor and the language server (nplm-keyboard lsp) exist.")


def enable() -> None:
    raise UserError(_explanation())


def disable() -> None:
    """Nothing was ever set up."""


def status() -> Status:
    return Status(enabled=False, running=False, advice=(_explanation(),))
