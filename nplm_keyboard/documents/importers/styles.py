"""Which of a word processor's styles mark code or a quotation."""

import re
from collections.abc import Mapping

# Whole names, without spaces. Files hold these English ones whatever language the menus are in.
_CODE_OR_QUOTATION = re.compile(
    r"""(?: (?:intense|block|pull)?quot(?:e|ation)s? | blocktext | verbatim | teletype | sourcetext
    | (?:source|html|inline)?code(?:block)? | (?:html)?preformatted(?:text)? ) (?:char)? \d*""",
    re.VERBOSE,
)


def is_code_or_quotation(name: str) -> bool:
    return _CODE_OR_QUOTATION.fullmatch(re.sub(r"_20_|[\W_]", "", name).lower()) is not None


def with_descendants(styles: set[str], parents: Mapping[str, str]) -> set[str]:
    """`styles`, and every style that is based on one of them."""
    children: dict[str, list[str]] = {}
    for child, parent in parents.items():
        children.setdefault(parent, []).append(child)
    found, waiting = set(styles), list(styles)
    while waiting:
        new = children.pop(waiting.pop(), [])
        found.update(new)
        waiting += new
    return found
