"""Prose from plain text, Markdown and HTML."""

import re
import warnings

from bs4 import BeautifulSoup, UnusualUsageWarning
from markdown_it import MarkdownIt

from nplm_keyboard.text.segmenting import UNSPACED, close_up

_NOT_PROSE = """head, script, style, template, noscript, nav, svg, math, form, button, pre, code,
    kbd, samp, tt, blockquote, .gmail_quote, .gmail_signature, .moz-signature, .moz-cite-prefix,
    .yahoo_quoted"""
_BLOCKS = """address article aside br caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 header
    hr li main p section td th tr""".split()  # noqa: SIM905
_BREAK = "\ufdd0"  # a non-character, so never in the text itself
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n.*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
# A long line that stops in mid-sentence was broken by an editor, not by the writer.
_WRAPPED = re.compile(r"(?<=[^\n]{39}[^\n.!?:。！？：])\n(?=[^\W\d_])")
# Han characters are twice as wide, so fewer fill a line.
_WRAPPED_CHINESE = re.compile(rf"(?<=[^\n]{{23}}[{UNSPACED}，、；])\n(?=[{UNSPACED}])")


def unwrap(text: str) -> str:
    """Join the lines of hard-wrapped paragraphs."""
    trimmed = "\n".join(line.strip() for line in text.splitlines())
    return _WRAPPED.sub(" ", _WRAPPED_CHINESE.sub("", trimmed))


def html_prose(html: str) -> str:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    for element in page.select(_NOT_PROSE):
        element.clear()
    for element in page.find_all(_BLOCKS):
        element.insert(0, _BREAK)
        element.append(_BREAK)
    paragraphs = (" ".join(part.split()) for part in page.get_text().split(_BREAK))
    return close_up("\n".join(filter(None, paragraphs)))


def markdown_prose(markdown: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return html_prose(parser.render(_FRONT_MATTER.sub("", markdown)))
