import json
import os
import shutil
import sys

import pytest

from nplm_keyboard.evaluation.report import words_from
from nplm_keyboard.evaluation.typist import type_texts
from tests.helpers import assert_plain_failure, run


def test_suggest():
    assert run("suggest", "Thank you very ", "-k", "1").stdout == "much\n"
    first, *rest = json.loads(run("suggest", "Please find att", "--json").stdout)
    assert 0.5 < first.pop("probability") <= 1
    assert first == {"word": "attached", "replaces": 3, "kind": "completion"}
    assert len(rest) == 4


def test_evaluate_drives_the_assistant(english, tmp_path):
    texts = ["Thank you for the café’s menu.\nSee you soon, Zorblat", "It was a good day."]
    (tmp_path / "a.txt").write_bytes("\n\n".join(texts).replace("\n", "\r\n").encode("cp1252"))
    (report,) = json.loads(run("evaluate", tmp_path / "a.txt", "--json").stdout)
    assert report["keystroke_savings"] == type_texts(texts, words_from(english), 5).savings > 30
    assert 1 < report["perplexity"] < 1000
    assert report["unknown_words"] > 0
    assert "Mean keystroke savings" in run("evaluate", tmp_path / "a.txt").stdout


def test_evaluate_counts_the_words_in_a_terminal_only(tmp_path):
    file = tmp_path / "a.txt"
    file.write_text("Thank you for the menu.\n\nSee you soon.", encoding="utf-8")
    in_terminal, in_log = (
        run("evaluate", file, "--json", env=os.environ | {"TTY_COMPATIBLE": flag, "TERM": "xterm"})
        for flag in "10"
    )
    assert "Typing" in in_terminal.stderr
    assert "8/8" in in_terminal.stderr
    assert json.loads(in_terminal.stdout)[0]["words"] == 8
    assert not in_log.stderr.strip()


def test_failures_are_one_sentence(tiny_model, tmp_path):
    assert_plain_failure(run("suggest", "a", "--model", tmp_path / "no"), "no model", tmp_path)
    damaged = shutil.copytree(tiny_model, tmp_path / "model")
    (damaged / "network.safetensors").write_bytes(b"?")
    assert_plain_failure(run("suggest", "a", "--model", damaged), "damaged", "network.safetensors")
    assert_plain_failure(run("evaluate", tmp_path / "no.txt"), "no.txt")
    assert_plain_failure(run("evaluate", tmp_path), "a folder")
    assert_plain_failure(run("learn", tmp_path / "no.txt"), "no.txt")
    assert_plain_failure(run("profile", "import", damaged / "model.json"), "not an exported")


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only")
def test_the_editor_says_when_there_is_no_desktop():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    assert_plain_failure(run(env=environment), "DISPLAY")


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only")
def test_the_desktop_entry(tmp_path):
    assert run("install-desktop-entry", env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}).stdout
    entry = (tmp_path / "applications" / "nplm-keyboard.desktop").read_text()
    assert f'Exec="{sys.executable}" -P -m nplm_keyboard edit %F' in entry
    assert list(tmp_path.glob("icons/**/nplm-keyboard.svg"))


def test_learning_and_upkeep(tmp_path):
    (tmp_path / "a.md").write_text("We sailed to **Velmora**. They all left Velmora.")
    assert "Learned 8 new words" in run("learn", tmp_path / "a.md").stdout
    assert "Learned 0 new words" in run("learn", tmp_path / "a.md").stdout
    assert run("words", "list").stdout.split()[3:] == ["Velmora", "2", "learned"]
    assert "too little text" in run("fine-tune").stdout
    assert run("profile", "export", tmp_path / "copy").returncode == 0
    assert_plain_failure(run("profile", "export", tmp_path / "copy"), "--overwrite")
    assert run("profile", "erase", input="n\n").returncode == 1
    assert "a.md" in run("profile", "sources").stdout
    run("profile", "erase", "--yes")
    assert "Velmora" not in run("suggest", "Velm").stdout
    run("profile", "import", tmp_path / "copy")
    assert "Velmora" in run("suggest", "Velm").stdout
    run("words", "forget", "velmora")
    assert "Velmora" not in run("suggest", "Velm").stdout


def test_help_lists_every_command_and_a_slip_gets_a_hint():
    listed = run("--help").stdout
    assert all(name in listed for name in ("install-desktop-entry", "suggest", "profile"))
    assert "'suggest'" in run("sugest").stderr


@pytest.mark.parametrize(
    "group", ["", "words", "checkpoints", "profile", "anywhere", "large-model"]
)
def test_help_cuts_no_summary_short(group):
    listed = run(*group.split(), "--help", env=os.environ | {"COLUMNS": "80"}).stdout
    summaries = listed.split("Commands:")[1].splitlines()
    assert [line for line in summaries if line.endswith("...")] == []
