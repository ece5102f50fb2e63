"""Asking where to save a tab, and what to do when that fails."""

import os
from dataclasses import replace
from pathlib import Path

from nplm_keyboard.documents.document import (
    TEXT_PATTERNS,
    AmbiguousEncodingError,
    Encoding,
    UnencodableError,
    save_document,
    with_text_suffix,
)
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.widgets.plain import show_error
from nplm_keyboard.frontends.widgets.questions import ask, ask_where_to_write
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.translation import tr


def file_filters() -> str:
    return tr("Text files ({0});;All files (*)", TEXT_PATTERNS)


def choose_path(tab: Tab) -> Path | None:
    def complete(path: Path) -> Path:
        return path if os.path.lexists(path) else with_text_suffix(path)

    start = tab.path or Path.home() / tr("Untitled.txt")
    return ask_where_to_write(tab, tr("Save As"), start, file_filters(), complete)


def may_overwrite(tab: Tab, path: Path) -> bool:
    if not (tab.changed_on_disk and os.path.exists(path)):
        return True
    question = tr("{0} has been changed by another program. Replace those changes?", tab.title)
    return bool(ask(tab, question, tr("&Replace")))


def write(tab: Tab, path: Path, encoding: Encoding) -> bool:
    try:
        stamp = save_document(path, tab.exact_text(), encoding)
    except DocumentError as error:
        if not isinstance(error, UnencodableError) or encoding == Encoding():
            show_error(tab, tr("{0} Your text is still here, and the file is as it was.", error))
            return False
        choices = {tr("Save as &UTF-8"): Encoding()}
        if isinstance(error, AmbiguousEncodingError):
            choices[tr("Save &Anyway")] = replace(encoding, chosen=True)
        answer = ask(tab, tr("{0} Save as UTF-8 instead?", error), *choices, safe=True)
        return answer is not None and write(tab, path, choices[answer])
    tab.bind(path, encoding, stamp)
    return True
