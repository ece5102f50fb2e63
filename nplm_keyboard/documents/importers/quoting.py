"""Leaving out what a reply quotes, and the lines with which a client introduces it.

Lines marked with `>` go one by one, so answers between them stay. Below an introduction with no
such marks, nothing tells the writer's lines from the other person's, so all of them go.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nplm_keyboard.documents.importers.quoted_headers import (
    ADDRESS,
    BRACKETED_ADDRESS,
    DATE,
    LONGEST_LINE,
    STOPS,
    TIME,
    Thread,
    fields_at,
    is_timestamp,
    opens_header,
)

_RULE = re.compile(r"[-_=*—─ ]{5,}")
_TITLED_RULE = re.compile(r"(?:[-_=—]{2,}|>>>) ?(?P<title>[^-_=—>\s].*?) ?(?:[-_=—]{2,}|>>>)")
# Some clients start the quoted part on the writer's last line.
_RULE_IN_LINE = re.compile(r"(?<!-)(-{4,}+ ?[^-\s][^-]{2,40}-{4,})")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_COLONS = (":", "：")
_CLAUSE_COLON = re.compile(r"(?<!mailto)(?:(?<!\d)[:：]|[:：](?!\d))(?!//)")
_LONGEST_ATTRIBUTION = 200
_ADDRESS_AT_END = re.compile(r"@[\w.-]+>[^.!?]{0,40}\Z")  # `…> het volgende geschreven`
_NAMELESS = re.compile(r" [a-z]+ (?:wrote|writes)\Z")  # `you wrote`, `and wrote`

# Shape decides where a line holds an address or a time. These words settle a line with neither.
_WROTE = re.compile(
    r"""\b(?:wrote|writes|schrieb|a\sécrit|escribió|escreveu|ha\sscritto|schreef|skrev|kirjoitti
    |napisał\(?a?\)?|napsal\(?a?\)?|pisze|пишет|(?:на)?писал\(?а?\)?|yazdı)(?!\w)|写道|寫道|작성""",
    re.VERBOSE,
)
_MESSAGE = re.compile(
    "messag|mensa[gj]e|nachricht|bericht|meddel|wiadomo|сообщени|письмо|邮件|郵件|メッセージ|메시지",
    re.IGNORECASE,
)
_PASSED_ON = re.compile(
    """origin|forward|reply|ursprüng|ursprung|weitergeleitet|transf[eé]r|réexpédié|reenviad
    |encaminhad|inoltrat|oorspronk|doorgestuurd|vidarebef|oryginal|исходн|пересл|переадрес
    |原|转发|轉寄|元の|転送|원본""",
    re.IGNORECASE | re.VERBOSE,
)
_PRONOUNS = {"I", "You", "He", "She", "We", "They", "It", "Someone", "Il", "Elle", "Er", "Sie"}


def without_quotations(lines: Sequence[str], thread: Thread) -> list[str]:
    """Each quotation leaves one line, `>`. The lines keep the spaces at their ends."""
    raw = _unescaped([piece for line in lines for piece in _split_at_rule(line)])
    raw = list(_split_after_attributions(raw, thread))
    trimmed = [_DIRECTION_MARKS.sub("", line).strip() for line in raw]
    own: list[str] = []
    for place, line in enumerate(trimmed):
        if not line:
            own.append("")
        elif _opens_quoted_message(trimmed, place, thread):
            below = _next_text(trimmed, place + 1)
            is_attributed = below < len(trimmed) and _attribution_length(trimmed, below, thread)
            if not (_is_marked(trimmed, below) or (is_attributed and _TITLED_RULE.fullmatch(line))):
                return _without_lead_in(own)
        elif line.startswith(">"):
            own.append(">")
        elif length := _attribution_length(trimmed, place, thread):
            del own[len(own) - length + 1 :]
            if not _is_marked(trimmed, place + 1):
                break
        else:
            own.append(raw[place])
    return own


def _split_at_rule(line: str) -> list[str]:
    if "----" not in line or line.lstrip().startswith(">"):
        return [line]
    return [piece for piece in _RULE_IN_LINE.split(line) if piece]


def _split_after_attributions(lines: Sequence[str], thread: Thread) -> Iterator[str]:
    """Some clients go on with the quoted text straight after `wrote:`."""
    for above, line in pairwise(["", *lines]):
        if line.lstrip().startswith(">") or not (end := _attribution_end(line, above, thread)):
            yield line
            continue
        start = line.rfind(" ", 0, end - _LONGEST_ATTRIBUTION) + 1 if end > LONGEST_LINE else 0
        start = start if end - start <= LONGEST_LINE else end - _LONGEST_ATTRIBUTION
        yield from filter(str.strip, (line[:start], line[start:end], line[end:]))


def _attribution_end(line: str, above: str, thread: Thread) -> int:
    """Writers use `wrote:` inside a line too, so only a client's details count here."""
    both = f"{above} {line}"
    if not (_CLAUSE_COLON.search(line) and ("@" in both or _WROTE.search(both))):
        return 0
    for colon in _CLAUSE_COLON.finditer(line):
        head = line[max(0, colon.start() - _LONGEST_ATTRIBUTION) : colon.start()]
        text = _DIRECTION_MARKS.sub("", f"{above[-_LONGEST_ATTRIBUTION:]} {head}")
        text = text[-_LONGEST_ATTRIBUTION:]
        *before_verb, after_verb = _WROTE.split(text)
        if before_verb and (not after_verb.strip() or _is_name(after_verb)):
            is_detailed = is_timestamp(text) or (DATE.search(text) and "@" in text)
            is_attribution = bool(is_detailed) and not _NAMELESS.search(text)
        else:
            is_attribution = is_timestamp(head) and bool(_ADDRESS_AT_END.search(head))
        if is_attribution and _is_attribution(f"{text}:", thread, marked=False):
            return colon.end()
    return 0


def _unescaped(lines: list[str]) -> list[str]:
    """A mailbox writes `>From ` for `From `. It is a quotation only among others with no space."""
    if any(re.match(r">(?!From )\w", line) for line in lines):
        return lines
    return [line[1:] if line.startswith(">From ") else line for line in lines]


def _next_text(lines: Sequence[str], start: int) -> int:
    return next((place for place in range(start, len(lines)) if lines[place]), len(lines))


def _is_marked(lines: Sequence[str], start: int) -> bool:
    place = _next_text(lines, start)
    return place < len(lines) and lines[place].startswith(">")


def _opens_quoted_message(lines: Sequence[str], place: int, thread: Thread) -> bool:
    line = lines[place]
    if len(line) <= LONGEST_LINE and (match := _TITLED_RULE.fullmatch(line)):
        title = match["title"]
        if _names_a_message(title) or title.lower().startswith("forwarded by"):
            return True
        if ADDRESS.search(title) or (is_timestamp(title) and line[0] == ">"):
            return True
        if DATE.search(title) and _WROTE.search(title):
            return True
        below = _next_text(lines, place + 1)
        # Some phones put all the fields on one line.
        first = "".join(value for _, value in fields_at(lines, below)[:1])
        if BRACKETED_ADDRESS.search(first) and is_timestamp(first):
            return True
        return opens_header(lines, below, thread, ruled_off=True)
    if re.match(r"(?i)-{2,} ?forwarded by\b|begin forwarded message:?$", line):
        return True
    if line.endswith(_COLONS) and len(line.split()) <= 6 and _names_a_message(line):
        below = _next_text(lines, place + 1)
        return _is_marked(lines, below) or len(fields_at(lines, below)) > 1
    if _RULE.fullmatch(line):
        return opens_header(lines, _next_text(lines, place + 1), thread, ruled_off=True)
    return opens_header(lines, place, thread, ruled_off=False)


def _names_a_message(text: str) -> bool:
    return bool(_MESSAGE.search(text) and _PASSED_ON.search(text))


def _without_lead_in(own: list[str]) -> list[str]:
    """Lotus Notes gives the sender and the time on lines of their own, above the fields."""
    places = [place for place, line in enumerate(own) if line.strip()][-2:]
    if places and re.fullmatch(r"[\d/.-]{8,10} [\d:]{4,8}(?: [AP]M)?", own[places[-1]].strip()):
        return own[: places[0] if places[0] == places[-1] - 1 else places[-1]]
    return own


def _attribution_length(lines: Sequence[str], end: int, thread: Thread) -> int:
    """How many lines `On Monday, Kim wrote:` fills, if it ends at `end`."""
    text = lines[end]
    if len(text) > LONGEST_LINE or not text.endswith((*_COLONS, ">")):
        return 0
    marked = _is_marked(lines, end + 1)
    if not DATE.search(text):
        # A long one is wrapped, and its date then stands on a line above.
        joined = text
        for length, above in enumerate(reversed(lines[max(0, end - 2) : end]), 2):
            if not 30 < len(above) < 100 or above.startswith(">") or above.endswith(STOPS):
                break
            joined = f"{above} {joined}"
            if DATE.search(above) and _is_attribution(joined, thread, marked=marked):
                return length
    return int(_is_attribution(text, thread, marked=marked))


def _is_attribution(text: str, thread: Thread, *, marked: bool) -> bool:
    dated, timed = bool(DATE.search(text)), bool(TIME.search(text))
    address, verb = BRACKETED_ADDRESS.search(text), _WROTE.search(text)
    if not text.endswith(_COLONS):  # 2025/3/3 Kim <kim@example.org>
        return bool(address) and dated and (marked or text[0].isdigit())
    if marked:
        return bool(verb or address or (dated and (timed or thread.person_in(text))))
    if address:
        return bool(verb or (dated and timed))
    if verb and text[: verb.start()].split()[-1:] == ["I"]:
        return False
    if verb and (dated or timed):
        return (dated and timed) or _is_name(re.split("[,，]", text[: verb.start()])[-1])
    if verb:
        name, rest = text[: verb.start()], text[verb.end() :]
        return rest.strip() in _COLONS and _is_name(re.split("[,，]", name)[-1])
    # Kim Berg, 3 March 2025 10:12:
    return dated and timed and len(text.split()) <= 10 and thread.person_in(text) is not None


def _is_name(text: str) -> bool:
    words = text.replace('"', " ").split()
    if not 0 < len(words) <= 4 or words[-1] in _PRONOUNS:
        return False
    return bool(ADDRESS.search(text)) or not (words[0][0].islower() or words[-1][0].islower())
