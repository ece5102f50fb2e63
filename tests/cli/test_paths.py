import os
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nplm_keyboard.cli.commands import make_app
from nplm_keyboard.cli.main import main
from nplm_keyboard.cli.paths import matching_paths


def run(*arguments, **options):
    """A real process, with no setting that would choose its encoding for it."""
    unset = ("PYTHONIOENCODING", "PYTHONUTF8")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-m", "nplm_keyboard", *arguments]
    done = subprocess.run(command, capture_output=True, env=environment, check=True, **options)
    return done.stdout.decode()


@pytest.fixture
def folder(tmp_path):
    for name in ("report[1].txt", "report1.txt"):
        (tmp_path / name).write_text(f"This is {name}.")
    return tmp_path


def test_only_stars_and_question_marks_are_wildcards(folder):
    def names(pattern):
        return [path.name for path in matching_paths(folder / pattern)]

    assert names("report[1].txt") == names("report[1].*") == ["report[1].txt"]
    assert names("*.txt") == ["report1.txt", "report[1].txt"]
    assert names("*.md") == ["*.md"]


def test_a_name_with_brackets_is_learned_and_windows_expands_wildcards(folder):
    assert "report1.txt" not in run("learn", folder / "report[1].txt")
    if sys.platform == "win32":
        assert "from 2 files" in run("learn", folder / "*.txt")


def test_text_goes_in_and_comes_out_of_a_pipe_unchanged():
    run("words", "abbreviate", "tmp", "%TEMP% *.* ~ 帮助")
    assert "%TEMP% *.* ~ 帮助" in run("words", "abbreviations")


def test_an_unreadable_file_stops_no_other(folder, monkeypatch):
    # Modes do not bind an administrator, so the system's refusal is staged.
    locked, read_bytes, access = folder / "report1.txt", Path.read_bytes, os.access

    def read_unless_locked(path):
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", read_unless_locked)
    monkeypatch.setattr(os, "access", lambda at, *how: Path(at) != locked and access(at, *how))
    result = CliRunner().invoke(make_app(), ["learn", str(locked), str(folder / "report[1].txt")])
    assert result.exit_code == 0
    assert "permission denied" in result.output
    assert "from 1 file; skipped 1" in result.output


def test_the_editor_opens_though_a_file_is_unreadable(folder, monkeypatch):
    opened = []
    monkeypatch.setattr(os, "access", lambda at, *how: Path(at).parent != folder)
    monkeypatch.setattr(
        "nplm_keyboard.frontends.editor.application.run_editor",
        lambda files, model: opened.extend(files) or 0,
    )
    assert CliRunner().invoke(make_app(), ["edit", str(folder / "report1.txt")]).exit_code == 0
    assert opened == [folder / "report1.txt"]


def test_the_editor_has_a_launcher_with_no_console():
    (launcher,) = entry_points(group="gui_scripts", name="nplm-keyboard-editor")
    assert launcher.load() is main
