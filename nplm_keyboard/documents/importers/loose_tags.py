"""The tags that Markdown text only mentions. An HTML parser would let one swallow what follows."""

import re
from collections import defaultdict

_TOKEN = re.compile(
    r"""(?P<gap> \n[ \t]*\n ) | \\(?!</). | \][(:][ ]?<[^<>\n]{1,500}> | `[^`\n]{1,200}`
    | < (?P<slash>/)? (?P<name>[A-Za-z][A-Za-z\d-]{0,40})
      (?P<attributes>\s[^<>]{0,500})? (?<!/)>""",
    re.VERBOSE,
)
_NEED_NO_END = set(
    """br col colgroup dd dt hr img input li p source tbody td tfoot th thead tr
    wbr""".split()  # noqa: SIM905
)


def without_loose_tags(markdown: str) -> str:
    """Each becomes code, or a space if it touches the word that it was meant to mark."""
    loose = _loose_places(markdown)

    def replacement(token: re.Match[str]) -> str:
        if token.start() not in loose:
            return token[0]
        return " " if _touches_word(token) else "<code></code>"

    return _TOKEN.sub(replacement, markdown) if loose else markdown


def _loose_places(markdown: str) -> set[int]:
    loose: set[int] = set()
    open_tags: dict[str, list[re.Match[str]]] = defaultdict(list)
    paragraph_start = 0
    for token in _TOKEN.finditer(markdown):
        if token["gap"]:
            paragraph_start = token.end()
        if not token["name"] or (name := token["name"].lower()) in _NEED_NO_END:
            continue
        if not token["slash"]:
            open_tags[name].append(token)
        elif open_tags[name]:
            opening = open_tags[name].pop()
            opens_line = markdown[token.start() - 1] == "\n"  # as the end of a real block does
            if opening.start() < paragraph_start and _reads_as_word(opening) and not opens_line:
                loose |= {opening.start(), token.start()}
    return loose | {tag.start() for tags in open_tags.values() for tag in tags}


def _touches_word(tag: re.Match[str]) -> bool:
    return tag.string[tag.end() : tag.end() + 1].isalnum()


def _reads_as_word(tag: re.Match[str]) -> bool:
    follows_word = re.fullmatch(r"\w ", tag.string[max(0, tag.start() - 2) : tag.start()])
    return bool(follows_word) and not (tag["attributes"] or _touches_word(tag))
