"""Proofreading a text of any length, each sentence in its own language."""

import threading
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from nplm_keyboard.model.format import MANIFEST, read_model
from nplm_keyboard.model.large.folder import LANGUAGE
from nplm_keyboard.model.memory import Memory
from nplm_keyboard.prediction.mistakes import read_habits
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.proofreading.blocks import blocks, by_language
from nplm_keyboard.prediction.proofreading.finding import Finding
from nplm_keyboard.prediction.proofreading.passage import mask_code
from nplm_keyboard.prediction.proofreading.proofreader import Personal, Proofreader
from nplm_keyboard.prediction.source import knowledge_of
from nplm_keyboard.profile.words import WordChoices
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.detection import opening_language
from nplm_keyboard.text.language import Language, installed_languages, languages_in_use
from nplm_keyboard.text.tokeniser import Kind, tokenise

if TYPE_CHECKING:
    from nplm_keyboard.model.large.connection import LargeModel


class Checker:
    """Uses the installed models even when another suggests: that one's corpus may hold typos."""

    def __init__(self, borrow: Callable[[str], AbstractContextManager[Predictor | None]]) -> None:
        """`borrow` gives the predictor of a language's code, if suggestions have loaded it."""
        self._borrow = borrow
        self._proofreaders: dict[Language, Proofreader | None] = {}
        self._loading = threading.Lock()
        self._accepted: WeakKeyDictionary[WordChoices, set[str]] = WeakKeyDictionary()

    def check(
        self,
        text: str,
        choices: WordChoices,
        memory: Memory,
        codes: Collection[str],
        opening: str,
        progress: Callable[[int, int], None],
        large_model: "LargeModel | None" = None,
    ) -> list[Finding]:
        """Sentences in languages other than `codes` are left alone. With no codes, none are."""
        languages = tuple(installed_languages().values())
        in_use = languages_in_use(languages, codes)
        first = opening_language(in_use, opening)
        if (accepted := self._accepted.get(choices)) is None:
            accepted = self._accepted[choices] = _accepted_words(choices)
        masked = mask_code(text)
        findings = []
        for block in blocks(masked):
            progress(block.start, len(text))
            parts = by_language(
                masked[block.start : block.stop], languages, first.code if first else ""
            )
            for language, part in parts.items():
                if len(parts) > 1 and language != first and _is_one_word(part):
                    continue  # most likely misjudged, and not worth loading a model for
                # A language that is not spelt in letters has nothing to misspell.
                if language in in_use and not language.segmenter:
                    may_offer = partial(_may_offer, language, choices)
                    personal = Personal(accepted, choices.added, memory, may_offer)
                    findings += [
                        replace(one, start=one.start + block.start, end=one.end + block.start)
                        for one in self._check_in(language, part, personal, large_model)
                    ]
        for proofreader in filter(None, [*self._proofreaders.values()]):
            proofreader.let_go()
        progress(len(text), len(text))
        return sorted(findings, key=lambda finding: finding.start)

    def _check_in(
        self, language: Language, text: str, personal: Personal, large_model: "LargeModel | None"
    ) -> list[Finding]:
        with self._borrow(language.code) as predictor:
            if not (proofreader := self._proofreader(language, predictor)):
                return []
            helper = large_model if language.code == LANGUAGE else None
            return proofreader.check(text, personal, helper)

    def _proofreader(self, language: Language, predictor: Predictor | None) -> Proofreader | None:
        with self._loading:
            if language not in self._proofreaders:
                self._proofreaders[language] = self._load(language, predictor)
            return self._proofreaders[language]

    def _load(self, language: Language, predictor: Predictor | None) -> Proofreader | None:
        folder = Path(language.folders[0])
        if not (folder / MANIFEST).exists():
            return None
        knowledge = predictor.knowledge if predictor else knowledge_of(read_model(folder))
        if not knowledge.model.lexicon.keys:
            return None
        return Proofreader(knowledge, language, read_habits(folder))


def _accepted_words(choices: WordChoices) -> set[str]:
    entries = {*choices.added, *map(key_of, choices.abbreviations)}
    return entries | {token.key for key in entries if not key.isalpha() for token in tokenise(key)}


def _is_one_word(text: str) -> bool:
    return sum(token.kind is Kind.WORD for token in tokenise(text)) < 2


def _may_offer(language: Language, choices: WordChoices, key: str) -> bool:
    return not choices.bars(key) and (key in choices.added or not language.word_filter.bars(key))
