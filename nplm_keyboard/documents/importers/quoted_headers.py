"""Recognising, in any language, the header that a client puts above a quoted message.

It is a run of `Label: value` lines. So is an itinerary or a contact card, but a header's values
are people, a time and the subject.
"""

import re
from collections.abc import Iterable, Sequence

from nplm_keyboard.text.marks import SENTENCE_ENDS

STOPS = tuple(SENTENCE_ENDS)
LONGEST_LINE = 400  # that a client writes; patterns are never tried on longer ones

ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
BRACKETED_ADDRESS = re.compile(rf"[<\[(]\s*(?:mailto:)?{ADDRESS.pattern}\s*[>\])<]")
TIME = re.compile(r"(?<![\d.:])[0-2]?\d(?::|[.h時时시] ?)[0-5]\d(?!\d|\.\d{2,4}\b)")
DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[/.-]\d\d?[/.-]\d\d)(?!\d)")

_FIELD = re.compile(
    r"""[|*\s]* (?P<label> [^\W\d_] [^:：|*\d@<>,]{0,24}? ) [*\s]*
    (?: [:：](?!//) | \| ) [*\s]* (?P<value> .* )""",
    re.VERBOSE,
)
_REPLY_PREFIXES = re.compile(r"^(?:\s*[^\W\d_]{1,6}(?:\[\d+])?\s?[:：])+\s*")
# These settle a header whose values show no address, correspondent or known subject.
_SUBJECT_LABELS = set(
    """betreff objet asunto assunto oggetto onderwerp ämne emne aihe temat předmět tárgy konu тема
    θέμα 主题 主旨 件名 제목""".split()  # noqa: SIM905
)
_MOST_LINES = 30
_MOST_LINES_BETWEEN_FIELDS = 3


class Thread:
    """What a message's own header says of the conversation."""

    def __init__(self, subject: str, people: Iterable[tuple[str, str]]) -> None:
        self.topic = _topic(subject)
        self._names = [(_words(name), address.lower()) for name, address in people if name][:50]

    def person_in(self, text: str) -> str | None:
        """The address that stands in `text`, or that of a correspondent whom it names."""
        if match := ADDRESS.search(text):
            return match.group().lower()
        words = _words(text)
        return next((address for name, address in self._names if name and name <= words), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _topic(subject: str) -> str:
    return " ".join(_REPLY_PREFIXES.sub("", subject).casefold().strip(" |").split())


def is_timestamp(text: str) -> bool:
    return bool(DATE.search(text) and TIME.search(text))


def fields_at(lines: Sequence[str], start: int) -> list[tuple[str, str]]:
    """Labels and values from `start` on. A value may be wrapped, or have a blank line below."""
    fields: list[tuple[str, str]] = []
    between: list[str] = []
    for line in lines[start : start + _MOST_LINES]:
        if match := _FIELD.fullmatch(line[:LONGEST_LINE]):
            if between:
                label, value = fields.pop()
                fields.append((label, " ".join([value, *between]).strip()))
            fields.append((match["label"].casefold(), match["value"]))
            between = []
        elif not fields or "" in between or len(between) >= _MOST_LINES_BETWEEN_FIELDS:
            break
        else:
            between.append(line)
    return fields


def is_header(fields: Sequence[tuple[str, str]], thread: Thread, *, ruled_off: bool) -> bool:
    """`ruled_off` says that a dividing line stands above the fields."""
    if len(fields) < 2:
        return False
    labels, values = zip(*fields, strict=True)
    # The standard's own names, which many clients use whatever their language.
    if "subject" in labels and not {"from", "cc"}.isdisjoint(labels[:3]):
        return True
    people = {thread.person_in(value) for value in values} - {None}
    opens_with_sender = BRACKETED_ADDRESS.search(values[0]) is not None
    timed = any(map(is_timestamp, values))
    dated = any(TIME.search(value) or DATE.search(value) for value in values)
    on_topic = bool(thread.topic) and thread.topic in map(_topic, values[1:])
    # Notes of a meeting also hold names, a time and a topic, but not in Outlook's order.
    in_usual_order = len(values) > 3 and any(map(is_timestamp, values[1:3]))
    if in_usual_order and not _SUBJECT_LABELS.isdisjoint(labels[3:]):
        return True
    if not (ruled_off or in_usual_order or any(map(ADDRESS.search, values))):
        return on_topic and len(people) > 1 and thread.person_in(values[0]) is not None
    signs = min(len(people), 2) + opens_with_sender + timed + 2 * on_topic + ruled_off
    return signs >= 3 and (dated or on_topic or (opens_with_sender and len(people) > 1))


def opens_header(lines: Sequence[str], start: int, thread: Thread, *, ruled_off: bool) -> bool:
    """Whether a header starts just here, and not below a line of the writer's with a colon."""
    fields = fields_at(lines, start)
    if not is_header(fields, thread, ruled_off=ruled_off):
        return False
    label, value = fields[0]
    is_first_field = (
        label in ("from", "to", "subject", "date")
        or (bool(thread.topic) and _topic(value) == thread.topic)
        or thread.person_in(value) is not None
        or is_timestamp(value)
    )
    # A name that the thread does not know opens a header if the rest follows with no gap.
    is_joined = lines[start + 1] != "" and not value.endswith(STOPS)
    return (bool(value) and is_joined and len(value.split()) <= 6) or (
        is_first_field and not lines[start].endswith(STOPS)
    )
