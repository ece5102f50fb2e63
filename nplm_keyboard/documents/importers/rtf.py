"""Prose from RTF. striprtf decodes it, once what a reader would not see has been taken out."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from nplm_keyboard.documents.importers.spacing import OMITTED
from nplm_keyboard.documents.importers.styles import is_code_or_quotation
from nplm_keyboard.documents.importers.tables import (
    CELL_END,
    ROW_END,
    ROW_START,
    TABLE_END,
    mark_rows,
)
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.translation import tr

_TOKEN = re.compile(
    r"(?:\\\*(?=\\footnote))?\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    r"|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
_STYLE = re.compile(r"\{(?:\\\*)?\\(c?s\d+)(?:[^{};]{0,2000}\\[a-z]+-?\d*)? ([^\\{};]{1,60});")
_CHARACTER_WORDS = {"u", "emdash", "endash", "bullet", "lquote", "rquote", "ldblquote", "rdblquote"}
_NEVER_TEXT = {"pict", "objdata", "fldinst", "listtext", "pntext", "themedata", "datastore"}
_TABLE_EDGES = {
    "trowd": ROW_START,
    "intbl": ROW_START,
    "cell": CELL_END,
    "nestcell": CELL_END,
    "row": ROW_END,
}


@dataclass
class _Group:
    output: list[str]
    skipped: bool = False
    deleted: bool = False
    hidden: bool = False
    quoted_paragraph: bool = False
    quoted_run: bool = False

    @property
    def is_prose(self) -> bool:
        return not (self.deleted or self.hidden or self.quoted_paragraph or self.quoted_run)


def rtf_prose(data: bytes, path: Path) -> str:
    data = data.lstrip(b"\xef\xbb\xbf \r\n")
    if not data.startswith(b"{\\rtf"):
        raise DocumentError(tr("Cannot read {0}: it is not RTF.", path))
    text: str = rtf_to_text(_visible(data.decode("latin-1")), errors="replace")
    # An emoji is written as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "\n".join(mark_rows(text.splitlines()))


def _visible(rtf: str) -> str:
    quoting = {key for key, name in _STYLE.findall(rtf) if is_code_or_quotation(name)}
    body: list[str] = []
    notes: list[str] = []
    groups, place, in_row = [_Group(body)], 1, False
    while groups and (token := _TOKEN.match(rtf, place)):
        place, group = token.end(), groups[-1]
        text, word = token.group(), token["word"]
        if text == "{":
            groups.append(replace(group))
            group.output.append(text)
        elif text == "}":
            groups.pop()
            if groups:
                groups[-1].output.append(text)
                if group.output is not groups[-1].output:
                    group.output.append(text)
        elif word == "bin":
            place += max(0, int(token["number"] or 0))
        elif word == "footnote":  # notes follow the body, so that no sentence is cut in two
            group.output = notes
            notes.append("{\\par ")
        elif edge := _TABLE_EDGES.get(word):
            if not (in_row and edge == ROW_START):  # each paragraph of a row says so again
                group.output.append(f"\\par {edge}\\par ")
            in_row = edge != ROW_END
        elif word:
            if word == "par" and not (in_row or group.skipped):  # RTF marks rows, and no table
                group.output.append(f"\\par {TABLE_END}")
            _obey(group, word, token["number"], quoting)
            if not group.skipped and (group.is_prose or word not in _CHARACTER_WORDS):
                group.output.append(text.rstrip() + " ")
        elif not group.skipped and (group.is_prose or text in ("\\*", "\\\n")):
            # Some programs write bytes of the code page bare; striprtf decodes only escaped ones.
            group.output.append(re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", text))
        elif group.quoted_run and not (group.skipped or group.deleted or group.hidden):
            group.output.append(OMITTED)
    return "{" + "".join(body + notes) + "}"


def _obey(group: _Group, word: str, number: str | None, quoting: set[str]) -> None:
    if word in _NEVER_TEXT:
        group.skipped = True
    elif word == "deleted":
        group.deleted = number != "0"
    elif word == "v":
        group.hidden = number != "0"
    elif word == "plain":
        group.deleted = group.hidden = group.quoted_run = False
    elif word in ("pard", "s"):
        group.quoted_paragraph = f"s{number}" in quoting
    elif word == "cs":
        group.quoted_run = f"cs{number}" in quoting
