"""Prose from Markdown and HTML."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, PageElement
from markdown_it import MarkdownIt

from nplm_keyboard.system.reading import plain_text, read_bytes
from nplm_keyboard.text.marks import SENTENCE_ENDS
from nplm_keyboard.text.segmenting import close_up

_NEVER_PROSE = """head, title, script, style, template, noscript, nav, svg, math, button, select,
    textarea, del, rt, [hidden], [style*="display:none"], [style*="display: none"]"""
_CODE_AND_QUOTATIONS = "pre, code, kbd, samp, tt, blockquote"
# Gmail indents the writer's own text with a blockquote that has no border.
_QUOTED_IN_MAIL = """blockquote:not([style*="border:none"], [style*="border: none"]),
    blockquote[type=cite], .yahoo_quoted, .moz-forward-container, .protonmail_quote,
    .gmail_quote:not(:has(blockquote))"""
_SIGNATURES = """.gmail_signature, .gmail_signature_prefix, .moz-signature, #Signature,
    #ms-outlook-mobile-signature, .protonmail_signature_block"""
_BLOCKS = set(
    """address article aside blockquote br caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary
    table td th tr ul""".split()  # noqa: SIM905
)
_BREAK = "\ufdd0"  # a non-character, so never in the text itself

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
    _empty(page, f"{_NEVER_PROSE}, {_CODE_AND_QUOTATIONS}")
    return "\n".join(_paragraphs(page))


def html_mail_text(html: str) -> str:
    """As the message would be in plain text, with `>` for each quotation."""
    page = _parse(html)
    _empty(page, f"{_NEVER_PROSE}, {_SIGNATURES}")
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
        return BeautifulSoup(html, "lxml")


def _empty(page: BeautifulSoup, selector: str) -> None:
    for element in page.select(selector):
        element.clear()


def _texts(root: Tag) -> Iterator[str]:
    waiting: list[PageElement | str] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag):
            edge = [_BREAK] if node.name in _BLOCKS else []
            waiting += [*edge, *reversed(node.contents), *edge]
        elif type(node) in (str, NavigableString):  # as opposed to a comment
            yield str(node)


def _paragraphs(page: BeautifulSoup) -> Iterator[str]:
    for part in "".join(_texts(page)).split(_BREAK):
        if words := part.split():
            yield close_up(" ".join(words))


def markdown_prose(markdown: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    body = _EXTENSIONS.sub(r"\1\2", _FRONT_MATTER.sub("", markdown.replace("\xa0", " ")))
    tokens = parser.parse(body)
    for token in tokens:
        # An indented block is code by the standard, but many writers indent their paragraphs.
        if token.type == "code_block" and _is_prose(token.content):
            lines = (line.strip() for line in token.content.splitlines())
            token.type, token.content = "html_block", parser.render("\n".join(lines))
    return html_prose(parser.renderer.render(tokens, parser.options, {}))


def _is_prose(block: str) -> bool:
    text = " ".join(block.split())
    return bool(_SENTENCE.fullmatch(text)) and not re.search(r"\w[(_]\w|\w\(\)", text)
