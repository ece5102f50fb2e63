"""What stands between the words of a line: one space, a tab, or a stand-in for code."""

import re

#: A reader puts this non-character where it leaves something out of a sentence.
OMITTED = "\ufdd4"
_STAND_IN = "x0"  # is read as a code, so that the words on either side make no pair
_OMISSIONS = re.compile(f"{OMITTED}+")


def squeeze(text: str) -> str:
    """Each run of white space becomes a space, or a tab if it holds one."""
    return "\t".join(filter(None, (" ".join(part.split()) for part in text.split("\t"))))


def with_stand_ins(line: str) -> str:
    if OMITTED not in line:
        return line
    return _OMISSIONS.sub(_STAND_IN if any(map(str.isalpha, line)) else "", line)
