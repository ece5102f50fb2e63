"""What differs on Windows: arguments, pipes, and files that another process has open."""

import pytest

from tests.frontends.lsp.client import Client
from tests.helpers import run, stored_bytes, wait_for, words, write

LETTER = "I saw Velmora there today. We all like Velmora a lot. They have left Velmora now.\n"


def succeeds(*arguments, **options):
    result = run(*arguments, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_an_argument_that_is_no_path_is_not_expanded_and_chinese_is_piped_whole(assistant):
    succeeds("words", "abbreviate", "tmp", "%TEMP% ~ * 帮助")
    assert succeeds("suggest", "tmp", "-k", "1") == "%TEMP% ~ * 帮助\n"


def test_a_name_with_brackets_is_that_file(tmp_path, home):
    write(tmp_path / "report1.txt", LETTER.replace("Velmora", "Tarnowick"))
    write(tmp_path / "report[1].txt", LETTER)
    run("learn", "report[1].txt", cwd=tmp_path)
    assert [name in stored_bytes(home) for name in (b"velmora", b"tarnowick")] == [True, False]


@pytest.mark.parametrize("removal", [("words", "forget", "Velmora"), ("profile", "erase", "--yes")])
def test_the_profile_changes_while_another_process_has_it_open(assistant, tmp_path, home, removal):
    def offered():
        assistant.refresh()
        return "Velmora" in words(assistant, "Ask Velm")

    assert not offered()
    assert run("learn", write(tmp_path / "letter.txt", LETTER)).returncode == 0
    wait_for(offered, 10)
    succeeds(*removal)
    assert b"velmora" not in stored_bytes(home)
    wait_for(lambda: not offered(), 10)
    assistant.learn(LETTER.replace("Velmora", "Tarnowick"))
    assert "Tarnowick" in succeeds("suggest", "Ask Tarnow")


def test_the_language_server_answers(home):
    editor = Client(home)
    assert editor.accept("🎉\r\nsee you tom‸\r\n", "tomorrow") == "🎉\r\nsee you tomorrow\r\n"
    assert editor.close() == ""
