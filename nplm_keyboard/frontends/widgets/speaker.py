"""Speech through the system's own voices."""

import sys
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject, QTimer, Signal

from nplm_keyboard.assistant.preferences import Preferences, range_of
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.caret import MAX_CHUNK
from nplm_keyboard.text.detection import language_of
from nplm_keyboard.text.language import installed_languages, languages_in_use
from nplm_keyboard.text.sentences import line_spans, sentence_spans

if TYPE_CHECKING:
    from PySide6.QtTextToSpeech import QTextToSpeech, QVoice

# Some engines read these as markup or as phonemes. Spaces keep every word in its place.
_NO_MARKUP = str.maketrans("<>[]", "    ")


def no_voice() -> str:
    if sys.platform == "linux":
        return tr("No voice is installed; install speech-dispatcher and its espeak-ng module.")
    return tr("No voice is installed; add one in the system’s speech settings.")


def _sentences(text: str) -> Iterator[range]:
    for line in line_spans(text):
        for span in sentence_spans(text[line.start : line.stop]):
            yield range(line.start + span.start, line.start + span.stop)


class Speaker(QObject):
    """It reads a sentence at a time, so that any voice can be followed in the text."""

    speaking = Signal(int, int)  # the span of the word or, if the voice tells none, the sentence
    finished = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.engine_name = ""  # the system's usual one
        self._text, self._context = "", ""
        self._coming: Iterator[range] = iter(())
        self._sentence: range | None = None
        self._has_begun = self._gives_way = False
        self._next: tuple[str, str] | None = None
        self._usual_voice: QVoice | None = None

    @cached_property
    def engine(self) -> "QTextToSpeech | None":
        """Making it can take seconds, so that waits until speech is wanted."""
        try:
            from PySide6.QtTextToSpeech import QTextToSpeech
        except ImportError:  # it links the system's sound library
            return None
        engine = QTextToSpeech(self.engine_name, self)
        engine.stateChanged.connect(self._follow_state)
        engine.sayingWord.connect(self._follow_word)
        return engine

    @cached_property
    def voices(self) -> dict[str, "QVoice"]:
        """By name and in that order, less espeak's hundred variants of each."""
        if self.engine is None or self.engine.state() is self.engine.State.Error:
            return {}
        # speech-dispatcher's choice is only the first that it came across.
        self._usual_voice = self.engine.voice() if self.engine.engine() != "speechd" else None
        listed = sorted(self.engine.allVoices(None), key=lambda voice: voice.name())  # type: ignore[arg-type]
        return {voice.name(): voice for voice in listed if voice.name() and "+" not in voice.name()}

    def _voice_for(self, text: str) -> "QVoice":
        settings = self._preferences.now
        if settings.voice in self.voices:
            return self.voices[settings.voice]
        in_use = languages_in_use(installed_languages().values(), settings.languages)
        found = language_of(text, in_use, settings.opening_language)
        language = QLocale(found.code if found else settings.opening_language).language()

        def suits(voice: "QVoice") -> bool:
            if voice.locale().language() is QLocale.Language.C:  # as espeak's Mandarin has
                return voice.name().startswith(QLocale.languageToString(language))
            return voice.locale().language() is language

        def merit(voice: "QVoice") -> tuple[bool, ...]:
            """Then the system's choice, the writer's country, and the language's main one."""
            countries = QLocale.system().territory(), QLocale(language).territory()
            is_from = (voice.locale().territory() is country for country in countries)
            return suits(voice), voice == self._usual_voice, *is_from

        return max(self.voices.values(), key=merit)

    def say(self, text: str, context: str = "") -> None:
        """In place of whatever is being said. `context`, the text before, tells its language."""
        self.stop()
        if not self.voices:
            self.failed.emit(no_voice())
            return
        self._text, self._context, self._coming = text, context, _sentences(text)
        self._gives_way = False
        self._go_on()

    def mention(self, text: str, context: str) -> None:
        """In place of an earlier mention, but after anything else that is being said."""
        if self._sentence is not None and not self._gives_way:
            self._next = text, context
        else:
            self.say(text, context)
            self._gives_way = True

    def _go_on(self) -> None:
        engine, self._sentence, self._has_begun = self.engine, next(self._coming, None), False
        if engine is None or self._sentence is None:
            self._text = self._context = ""
            self.finished.emit()
            if self._next:
                self.mention(*self._next)
            return
        start, stop = self._sentence.start, self._sentence.stop
        voice = self._voice_for(self._context + self._text[max(0, start - MAX_CHUNK) : stop])
        if voice != engine.voice():
            engine.setVoice(voice)
        engine.setRate(self._preferences.now.speech_rate / range_of("speech_rate")[1])
        if not engine.engineCapabilities() & engine.Capability.WordByWordProgress:
            self.speaking.emit(start, stop)
        engine.say(self._text[start:stop].translate(_NO_MARKUP))

    def _follow_state(self, state: "QTextToSpeech.State") -> None:
        if self._sentence is None or self.engine is None:
            return
        if state is state.Speaking:
            self._has_begun = True
        elif state is state.Error:
            problem = self.engine.errorString()
            self.stop()
            self.failed.emit(tr("Cannot speak: {0}", problem))
        elif state is state.Ready and self._has_begun:
            # The engine is still in the middle of ending.
            sentence = self._sentence
            QTimer.singleShot(
                0, self, lambda: self._go_on() if self._sentence is sentence else None
            )

    def _follow_word(self, _word: str, _id: int, start: int, length: int) -> None:
        if self._sentence is not None:
            units = self._text[self._sentence.start : self._sentence.stop].encode(
                "utf-16-le", "replace"
            )
            ends = (
                len(units[: 2 * end].decode("utf-16-le", "replace"))
                for end in (start, start + length)
            )
            self.speaking.emit(*(self._sentence.start + end for end in ends))

    def stop(self) -> None:
        self._next = None
        if self._sentence is not None and self.engine is not None:
            self._sentence, self._coming = None, iter(())
            self.engine.stop(self.engine.BoundaryHint.Immediate)
            self._go_on()
