import pytest

from tests.helpers import invoke, write


@pytest.mark.parametrize(
    ("listed", "text", "offered"),
    [
        ("Velmora\nTarnowick\ni.e.", "Ask Tarnow", "Tarnowick"),
        ("# Gboard Dictionary version:1\nomw\ton my way\ten-US", "I am omw", "on my way"),
    ],
)
def test_an_imported_list_is_offered_at_once(tmp_path, listed, text, offered):
    invoke("words", "import", write(tmp_path / "list.txt", listed))
    assert offered in invoke("suggest", text).splitlines()
