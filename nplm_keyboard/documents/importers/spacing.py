"""What stands between the words of a line: one space, a tab, or a stand-in for code."""

import re

from nplm_keyboard.text.scrubbing import ANY_CODE

#: A reader puts this non-character where it leaves something out of a sentence.
OMITTED = "\ufdd4"
_OMISSIONS = re.compile(f"{OMITTED}+")


def squeeze(text: str) -> str:
    """Each run of white space becomes a space, or a tab if it holds one."""
    return "\t".join(filter(None, (" ".join(part.split()) for part in text.split("\t"))))


def with_stand_ins(line: str) -> str:
    """Each is read as a code, so that the words on either side make no pair."""
    if OMITTED not in line:
        return line
    return _OMISSIONS.sub(ANY_CODE if any(map(str.isalpha, line)) else "", line)
