"""Prose from Markdown and HTML."""

import re
import warnings
from collections.abc import Iterator
from itertools import pairwise, starmap
from pathlib import Path

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, PageElement
from markdown_it import MarkdownIt

from nplm_keyboard.documents.importers.loose_tags import without_loose_tags
from nplm_keyboard.documents.importers.spacing import OMITTED, squeeze
from nplm_keyboard.documents.importers.tables import (
    CELL_END,
    ROW_END,
    ROW_START,
    TABLE_END,
    mark_rows,
)
from nplm_keyboard.system.reading import plain_text, read_bytes
from nplm_keyboard.text.marks import SENTENCE_ENDS
from nplm_keyboard.text.rows import are_rows
from nplm_keyboard.text.segmenting import close_up

_NEVER_PROSE = """head, title, script, style, template, noscript, nav, svg, button, select,
    textarea, del, rt, [hidden]"""
_HIDING_STYLE = re.compile(
    r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))"
)
_CODE_AND_QUOTATIONS = "pre, code, kbd, samp, tt, math, blockquote"
_PICTURES_AND_CONTROLS = ("img", "svg", "button", "select", "input")
# Gmail indents the writer's own text with a blockquote that has no border.
_QUOTED_IN_MAIL = """blockquote:not([style*="border:none"], [style*="border: none"]),
    blockquote[type=cite], .yahoo_quoted, .moz-forward-container, .protonmail_quote,
    .gmail_quote:not(:has(blockquote))"""
_SIGNATURES = """.gmail_signature, .gmail_signature_prefix, .moz-signature, #Signature,
    #ms-outlook-mobile-signature, .protonmail_signature_block"""
_BLOCKS = set(
    """address article aside blockquote br caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary
    td th tr ul""".split()  # noqa: SIM905
)
_BREAK = "\ufdd0"  # a non-character, so never in the text itself
_PICTURE = "\ufdd5"
_PICTURES_IN_SENTENCE = re.compile(rf"(?<=\w)\s*+{_PICTURE}[\s{_PICTURE}]*+(?=\w)")
#: What stands before an element's text, and after it.
_EDGES = {
    **dict.fromkeys(_BLOCKS, (_BREAK, _BREAK)),
    **dict.fromkeys(_PICTURES_AND_CONTROLS, (_PICTURE, "")),
    "table": (_BREAK, f"{_BREAK}{TABLE_END}{_BREAK}"),
    "tr": (f"{_BREAK}{ROW_START}{_BREAK}", f"{_BREAK}{ROW_END}{_BREAK}"),
    **dict.fromkeys(("th", "td"), (_BREAK, f"{_BREAK}{CELL_END}{_BREAK}")),
}

# A rule may open a page too; front matter is told from it by its first key.
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*[\w-]+ ?[:=])(?s:.*?)\n(?:\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
# Footnotes, highlights and wiki links, which CommonMark lacks.
_EXTENSIONS = re.compile(
    r"\[\^[^]\s]{1,40}](?:: )?|==(\w[^=\n]{0,500})==|\[\[(?:[^][|\n]{1,200}\|)?([^][|\n]{1,200})]]"
)
_SENTENCE = re.compile(rf"""["“‘'(*_]*[^\W\d_][^{{}}=<>\\|$#]*[{SENTENCE_ENDS}…:,]["”’')*_]*""")


def read_html(path: Path) -> str:
    data = read_bytes(path)
    label = EncodingDetector.find_declared_encoding(data, is_html=True)
    # A label that could be read as ASCII is not in UTF-16, whatever it says.
    return html_prose(plain_text(data, path, None if label and "utf-16" in label else label))


def html_prose(html: str) -> str:
    page = _parse(html)
    _empty(page, _NEVER_PROSE)
    for element in page.select(_CODE_AND_QUOTATIONS):
        element.string = OMITTED
    return "\n".join(_paragraphs(page))


def html_mail_text(html: str) -> str:
    """As the message would be in plain text, with `>` for each quotation."""
    page = _parse(html)
    _empty(page, f"{_NEVER_PROSE}, math, {_SIGNATURES}")
    for quotation in page.select(_QUOTED_IN_MAIL):
        quotation.string = ">"
    for rule in page.find_all("hr"):
        rule.string = "-----"
    for preformatted in page.select("pre"):
        preformatted.string = "".join(_texts(preformatted)).replace("\n", _BREAK)
    for cell in page.select("th, td"):  # a quoted header's label, with its value beside it
        value = cell.find_next_sibling("td")
        if value and len(label := cell.get_text().strip()) < 25 and label.endswith((":", "：")):
            cell.clear()
            value.string = f"{label} {value.get_text()}"
    return "\n".join(_paragraphs(page))


def _parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        # Mail programs keep a typed tab in a span of its own.
        return BeautifulSoup(html, "lxml", preserve_whitespace_tags={"pre", "span"})


def _empty(page: BeautifulSoup, selector: str) -> None:
    """Of what is selected, and of what its own style hides."""
    for element in [*page.select(selector), *page.find_all(style=_HIDING_STYLE)]:
        element.clear()


def _texts(root: Tag) -> Iterator[str]:
    waiting: list[PageElement | str] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag):
            before, after = _EDGES.get(node.name, ("", ""))
            waiting += [after, *reversed(node.contents), before]
        elif type(node) in (str, NavigableString):  # as opposed to a comment
            yield str(node)


def _paragraphs(page: BeautifulSoup) -> list[str]:
    return mark_rows(map(_paragraph, "".join(_texts(page)).split(_BREAK)))


def _paragraph(source: str) -> str:
    source = _PICTURES_IN_SENTENCE.sub(f" {OMITTED} ", source).replace(_PICTURE, "")
    # A tab that only indents the source parts no columns.
    return close_up(squeeze(" ".join(map(str.strip, source.splitlines()))))


def markdown_prose(markdown: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    body = _EXTENSIONS.sub(r"\1\2", _FRONT_MATTER.sub("", markdown.replace("\xa0", " ")))
    tokens = parser.parse(without_loose_tags(body))
    for token in tokens:
        # An indented block is code by the standard, but many writers indent their paragraphs.
        if token.type == "code_block" and _is_prose(token.content):
            lines = (line.strip() for line in token.content.splitlines())
            token.type, token.content = "html_block", parser.render("\n".join(lines))
        elif token.children and any(starmap(are_rows, pairwise(token.content.split("\n")))):
            for child in token.children:
                child.type = "hardbreak" if child.type == "softbreak" else child.type
    return html_prose(parser.renderer.render(tokens, parser.options, {}))


def _is_prose(block: str) -> bool:
    text = " ".join(block.split())
    return bool(_SENTENCE.fullmatch(text)) and not re.search(r"\w[(_]\w|\w\(\)", text)
