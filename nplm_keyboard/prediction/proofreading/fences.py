"""Telling fenced code from scene breaks and underlines, which are drawn with the same marks."""

from collections.abc import Iterator

import regex

_OPENING = regex.compile(
    r"^[ ]{0,3} (?: (?P<fence>`{3,}+) [^`\n]*+ | (?P<fence>~{3,}+) (?P<label>[^~\n]*+) ) $",
    regex.VERBOSE | regex.MULTILINE,
)
_CLOSINGS = {
    # In a chat the closing backticks often end the last line of code.
    "`": regex.compile(
        r"^[ ]{0,3}(?P<fence>`{3,}+)|(?<=[^\s`])(?P<fence>`{3,}+)\r?$", regex.MULTILINE
    ),
    "~": regex.compile(r"^[ ]{0,3}(?P<fence>~{3,}+)", regex.MULTILINE),
}
_LANGUAGE = regex.compile(r"[\p{Ll}{]")
# An empty line, or words that run to the end of a sentence.
_PROSE = regex.compile(
    r"""\n [ \t\r]*+ \n | \n [ \t]*+ \p{P}?(?<!\#) \p{L}
        (?: [^\n=(){}~] | \n(?=\S) ){0,1000}? \p{L} [.!?…]++ [\p{Pi}\p{Pf}"']? \s""",
    regex.VERBOSE,
)


def fenced_code(text: str) -> Iterator[range]:
    """What is plainly a fence runs to the end if unclosed, since the text may be an excerpt."""
    place = 0
    while opening := _OPENING.search(text, place):
        fence, label, place = opening["fence"], opening["label"], opening.end()
        closings = _CLOSINGS[fence[0]].finditer(text, place)
        if label is None or _LANGUAGE.match(label):
            ends = (one.end() for one in closings if len(one["fence"]) >= len(fence))
            place = next(ends, len(text))
        elif (closing := next(closings, None)) and _is_tilde_block(text, opening, closing):
            place = closing.end()
        else:
            continue
        yield range(opening.start(), place)


def _is_tilde_block(text: str, opening: regex.Match[str], closing: regex.Match[str]) -> bool:
    is_pair = closing["fence"] == opening["fence"]
    return is_pair and not _PROSE.match(text, opening.end(), closing.start())
