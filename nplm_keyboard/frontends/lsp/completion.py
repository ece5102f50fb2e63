"""Our list, in a form that editors neither filter nor sort again."""

import re

from lsprotocol import types

from nplm_keyboard.assistant import Assistant, Suggestion, SuggestionKind
from nplm_keyboard.frontends.lsp.document import ProseDocument
from nplm_keyboard.keyboard.editing import accept, is_misspelt_across
from nplm_keyboard.text.caret import MAX_CHUNK, TAIL_CHARACTERS

_NOTES = {
    SuggestionKind.CORRECTION: "spelling",
    SuggestionKind.ABBREVIATION: "abbreviation",
    SuggestionKind.PHRASE: "phrase",
}
_LINE_END = re.compile(r"\r\n?")


def completions(
    assistant: Assistant, document: ProseDocument, position: types.Position
) -> list[types.CompletionItem]:
    """The words, best first, and then the phrase."""
    caret = document.offset_of(position)
    before = _LINE_END.sub("\n", document.source[max(0, caret - TAIL_CHARACTERS) : caret])
    after = document.source[caret : caret + MAX_CHUNK]
    suggestions = assistant.suggest(before, assistant.settings().suggestions)
    phrase = assistant.suggest_phrase(before)
    if phrase and all(phrase.word != other.word for other in suggestions):
        suggestions = [*suggestions, phrase]

    def item(place: int, suggestion: Suggestion) -> types.CompletionItem:
        # An editor cannot take an automatic space back, nor say where the word was begun.
        edit, _ = accept(
            before,
            after,
            suggestion.word,
            suggestion.replaces,
            automatic_space=False,
            typed_in_front=not is_misspelt_across(
                before, after, suggestion.word, suggestion.replaces
            ),
        )
        start = caret - edit.before
        return types.CompletionItem(
            label=" ".join(suggestion.word.split()),
            kind=types.CompletionItemKind.Text,
            detail=_NOTES.get(suggestion.kind),
            # Every item matches what was typed equally, so a correction stays and our order holds.
            filter_text=document.source[start:caret] or None,
            sort_text=f"{place:02}",
            text_edit=types.TextEdit(document.range_of(start, caret + edit.after), edit.text),
        )

    return [item(*numbered) for numbered in enumerate(suggestions)]
