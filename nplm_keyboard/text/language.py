"""Which language a text, or the place after it, is in."""

from enum import StrEnum

import regex

from nplm_keyboard.text.caret import MAX_CHUNK, Caret
from nplm_keyboard.text.chinese import HAN, has_han, is_chinese, is_han
from nplm_keyboard.translation import tr

_WORD_OR_RUN = regex.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+(?:['’.\-][^\W\d_{HAN}]+)*")
_SENTENCE_END = regex.compile(r"[\n。！？]|[.!?]\s")
_CHARACTERS_IN_A_WORD = 1.5
# One foreign word is a name or a term. This many in a row are a change of language.
_ENGLISH_STRETCH = 2


class Language(StrEnum):
    ENGLISH = "en"
    CHINESE = "zh"


def language_name(language: Language) -> str:
    return tr("Chinese") if language is Language.CHINESE else tr("English")


def language_of(sentence: str) -> Language | None:
    """That of most of its words, or in a near tie of the first. None if it has no words."""
    parts = _WORD_OR_RUN.findall(sentence)
    if not parts:
        return None
    lead = sum(max(1, len(p) / _CHARACTERS_IN_A_WORD) if is_han(p) else -1 for p in parts)
    chinese = lead > 0 if abs(lead) > 1 else is_han(parts[0])
    return Language.CHINESE if chinese else Language.ENGLISH


def language_at(caret: Caret) -> Language | None:
    """The script at the caret or, after a space or mark, the language of the last sentence."""
    if caret.typed:
        return Language.ENGLISH
    for text in (caret.settled[-MAX_CHUNK:], caret.settled):
        # The caret is straight after a number only where Chinese came before that.
        if is_chinese(text[-1:]) or text[-1:].isalnum():
            return Language.CHINESE
        if not has_han(text):
            if _WORD_OR_RUN.search(text):
                return Language.ENGLISH
            continue
        sentence = next(s for s in reversed(_SENTENCE_END.split(text)) if _WORD_OR_RUN.search(s))
        if any(map(is_han, _WORD_OR_RUN.findall(sentence)[-_ENGLISH_STRETCH:])):
            return language_of(sentence)
        return Language.ENGLISH
    return None


def has_words_of(language: Language, text: str) -> bool:
    if not has_han(text):
        return language is Language.ENGLISH
    return language is Language.CHINESE or not all(map(is_han, _WORD_OR_RUN.findall(text)))
