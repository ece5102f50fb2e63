"""What to say aloud when the writer has finished a word or a sentence."""

from nplm_keyboard.assistant import Settings
from nplm_keyboard.text.caret import last_chunk
from nplm_keyboard.text.marks import CLOSING_MARKS, WIDE_SENTENCE_ENDS
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.sentences import ends_sentence, sentences


def echo(before: str, added: str, settings: Settings) -> str:
    """`added` has just been typed or picked at the end of `before`."""
    wanted, earlier = settings.speak_typing, before[: len(before) - len(added)]
    if wanted == "off" or not added or not (added.strip() or earlier[-1:].strip()):
        return ""
    # A full stop may be a number's or an address's until a space follows it.
    closed = added[-1].isspace() or added[-1] in WIDE_SENTENCE_ENDS + "!?"
    already_said = added.isspace() and earlier[-1] in WIDE_SENTENCE_ENDS + "!?"
    finished = closed and (ends_sentence(before) or added[-1] == "\n")
    if already_said:
        return ""
    if finished and wanted != "words":
        return ["", *sentences(before.rstrip().rpartition("\n")[2])][-1].strip()
    if wanted == "sentences" or not (closed or is_unspaced(added)):
        return ""
    words = (
        added.strip()
        if len(added.split()) > 1 or is_unspaced(added)
        else last_chunk(before.rstrip())
    )
    return words.rstrip(CLOSING_MARKS)
