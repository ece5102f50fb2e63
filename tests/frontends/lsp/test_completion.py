import pytest

from tests.frontends.lsp.client import Client
from tests.helpers import stored_bytes, wait_for, words


def labels(items):
    return [item["label"] for item in items]


@pytest.mark.parametrize("text", ["", "Thank you very ", "Please find att", "Did you recie"])
def test_the_words_come_in_our_order(editor, english, text):
    assert labels(editor.items(text))[:5] == words(english, text)


@pytest.mark.parametrize(
    ("marked", "word", "expected"),
    [
        ("see you tom‸", "tomorrow", "see you tomorrow"),
        ("🎉 😀 see you tom‸!", "tomorrow", "🎉 😀 see you tomorrow!"),
        ("Hi,\r\n\r\nMy 🎉umbr‸\r\nBye", "umbrella", "Hi,\r\n\r\nMy 🎉umbrella\r\nBye"),
        ("One\fTwo\u2028.\rsee you tom‸", "tomorrow", "One\fTwo\u2028.\rsee you tomorrow"),
        ("a yel‸low kite", "yellow", "a yellow kite"),
        ("a yel‸kite", "yellow", "a yellow kite"),
        ("Did you rec‸ieve it", "receive", "Did you receive it"),
        ("the gov‸erment said", "government", "the government said"),
        ("Did you recie‸", "receive", "Did you receive"),
        ("we flew to lond‸", "London", "we flew to London"),
        ("Thank you very ‸\n", "much", "Thank you very much\n"),
    ],
)
def test_an_item_replaces_just_the_word(editor, marked, word, expected):
    assert editor.accept(marked, word) == expected


def test_an_editor_that_filters_by_the_typed_letters_keeps_corrections(editor):
    assert {item["filterText"] for item in editor.items("a glass of wtaer")} == {"wtaer"}


def test_changes_are_followed(editor):
    uri = editor.open("😀\fThe end\n")
    editor.change(uri, editor.end_of("😀\f"), editor.end_of("😀\fThe end\n"), "Hi.\nPlease find at")
    end = editor.end_of("😀\fHi.\nPlease find at")
    editor.change(uri, end, end, "t")
    first = editor.items_at(uri, {"line": 1, "character": 999})[0]
    assert editor.edited("😀\fHi.\nPlease find att", first["textEdit"]).endswith("find attached")


@pytest.mark.parametrize(
    ("language", "suffix", "prose"),
    [("plaintext", "", True), ("git-commit", "", True), ("x", ".MD", True), ("python", "", False)],
)
def test_only_prose_is_completed(editor, language, suffix, prose):
    assert bool(editor.items("Thank you ver", language=language, suffix=suffix)) == prose


def test_a_file_that_is_not_open_is_not_read(editor, tmp_path):
    path = tmp_path / "letter.md"
    path.write_text("Thank you very ")
    assert editor.items_at(path.as_uri(), editor.end_of("Thank you very ")) == []


def test_it_follows_the_profile_and_neither_learns_nor_logs(assistant, home):
    assistant.change_settings(learning="on", suggestions=3)
    editor = Client(home, encodings=["utf-8", "utf-16"])
    assert editor.accept("Café 🎉: see you tom‸.", "tomorrow") == "Café 🎉: see you tomorrow."
    assert len([item for item in editor.items("Well, th") if "detail" not in item]) == 3

    assistant.learn("".join(f"Do give Velmora a ring on day {day}.\n" for day in "ABCDEFGH"))
    wait_for(lambda: "Velmora" in labels(editor.items("Ask Velm")))
    assert labels(editor.items("Do give Velm"))[-1] == assistant.suggest_phrase("Do give Velm").word
    assistant.forget("Velmora")
    wait_for(lambda: "Velmora" not in labels(editor.items("Ask Velm")))

    private = "We met Tarnowick at the gate today. " * 3
    editor.items(private)
    editor.change("file:///never-opened", editor.end_of(""), editor.end_of(""), private)
    editor.notify("textDocument/didOpen", textDocument=private)
    editor.send(private.encode())
    assert labels(editor.items("Thank you very "))[0] == "much"
    told = [note for note in editor.notifications if note["method"].startswith("window/")]
    assert told
    assert "Tarnowick" not in str(told) + editor.close()
    assert b"tarnowick" not in stored_bytes(home)
