import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import nplm_keyboard
from nplm_keyboard import Suggestion, apply_suggestion
from tests.helpers import invoke, write

ONLY_THE_PROFILE = """
from nplm_keyboard.assistant import open_upkeep
opened = []
__import__("sys").addaudithook(lambda event, values: event == "open" and opened.append(values[0]))
upkeep = open_upkeep()
upkeep.learn("Ask Velmora.")
upkeep.add_words("Quenby")
print(len(upkeep.sources()), [name for name in opened if str(name).endswith(".safetensors")])
"""


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert nplm_keyboard.__version__ == project["project"]["version"]


@pytest.mark.parametrize(
    ("text", "word", "replaces", "result"),
    [
        ("see you tom", "tomorrow", 3, "see you tomorrow "),
        ("Done.", "Then", 0, "Done. Then "),
        ("我们", "明天", 0, "我们明天"),
    ],
)
def test_a_suggestion_is_applied_as_in_the_editor(text, word, replaces, result):
    suggestion = Suggestion(word, replaces, 1.0, "next")
    assert apply_suggestion(text, suggestion) == result
    assert apply_suggestion(text, suggestion, automatic_space=False) == result.rstrip()


def test_a_script_is_told_what_the_commands_print(english, tmp_path):
    path = write(tmp_path / "note.txt", "Thank you very much for the photos.")
    [row] = json.loads(invoke("evaluate", path, "--json"))
    assert nplm_keyboard.evaluate_file(english, path).keystroke_savings == row["keystroke_savings"]
    listed = {row["code"]: Path(row["folder"]) for row in json.loads(invoke("languages", "--json"))}
    assert {one.code: folder for one, folder in nplm_keyboard.model_folders().items()} == listed
    assert invoke("profile", "path") == f"{nplm_keyboard.profile_folder()}\n"


def test_upkeep_loads_no_model():
    script = subprocess.run(
        [sys.executable, "-c", ONLY_THE_PROFILE], capture_output=True, text=True
    )
    assert script.stdout == "1 []\n", script.stderr


@pytest.mark.parametrize("change", [{"suggestions": 99}, {"them": "dark"}])
def test_a_bad_setting_is_refused_by_name(assistant, change):
    with pytest.raises(nplm_keyboard.UserError, match=next(iter(change))):
        assistant.change_settings(**change)
    assistant.change_settings(suggestions=3)
    assert assistant.settings().suggestions == 3


def test_one_language_may_be_given_alone_and_in_any_case():
    with nplm_keyboard.Assistant.open(use_profile=False, languages="EN") as assistant:
        assert [one.name for one in assistant.models_in_use] == ["en"]
        assert assistant.check("It is nesesery.")[0].replacements[0] == "necessary"
