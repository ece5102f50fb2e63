import pytest

from tests.frontends.lsp.client import Client

TEXT = "🎉 Hi,\r\n\r\n😀 It is nesesery to go. I went to the the shop."


def marked(editor, text, diagnostics):
    return [text[slice(*editor.offsets(text, one["range"]))] for one in diagnostics]


def test_findings_come_with_fixes_and_go_when_the_file_closes(editor):
    uri = editor.open(TEXT)
    found = editor.diagnostics(uri)
    assert marked(editor, TEXT, found) == ["nesesery", "the the"]
    [edit] = editor.fixes(uri, found[0]["range"])[0]["edit"]["changes"][uri]
    assert editor.edited(TEXT, edit) == TEXT.replace("nesesery", "necessary")
    editor.notify("textDocument/didClose", textDocument={"uri": uri})
    assert editor.diagnostics(uri) == []


def test_no_fix_is_offered_for_text_that_has_changed_since(editor):
    uri = editor.open(TEXT)
    span = editor.diagnostics(uri)[1]["range"]
    editor.change(uri, editor.end_of(""), editor.end_of(TEXT), "\n\n" + "All is well. " * 9)
    assert editor.fixes(uri, span) == []


def test_the_word_being_typed_is_left_until_the_file_is_saved(editor):
    text = "It is nesesery to recieve"
    uri = editor.open("")
    editor.diagnostics(uri)
    editor.change(uri, editor.end_of(""), editor.end_of(""), text)
    assert marked(editor, text, editor.diagnostics(uri)) == ["nesesery"]
    editor.notify("textDocument/didSave", textDocument={"uri": uri})
    assert marked(editor, text, editor.diagnostics(uri)) == ["nesesery", "recieve"]


@pytest.mark.parametrize("is_whole", [False, True], ids=["part", "whole"])
@pytest.mark.parametrize(
    ("before", "typed", "after"), [("We ", "couldn'", ""), ("See you tom", "o", "rw then.")]
)
def test_an_unfinished_word_is_left_however_it_is_typed(editor, before, typed, after, is_whole):
    before = "It is nesesery. " + before
    uri, text = editor.open(before + after), before + typed + after
    editor.diagnostics(uri)
    if is_whole:
        document = {"uri": uri, "version": 99}
        editor.notify(
            "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
        )
    else:
        editor.change(uri, editor.end_of(before), editor.end_of(before), typed)
    assert marked(editor, text, editor.diagnostics(uri)) == ["nesesery"]


def test_a_word_can_be_added_and_the_findings_switched_off(assistant, home):
    editor = Client(home)
    uri = editor.open("It is nesesery to go.")
    add = editor.fixes(uri, editor.diagnostics(uri)[0]["range"])[-1]["command"]
    editor.request("workspace/executeCommand", command=add["command"], arguments=add["arguments"])
    assert editor.diagnostics(uri) == []
    assert "nesesery" in assistant.word_choices().added
    assistant.change_settings(underline_errors=False)
    assert editor.diagnostics(editor.open(TEXT)) == []
    assert editor.close() == ""
