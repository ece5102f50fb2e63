import shutil
from functools import partial

from nplm_keyboard.frontends.editor.application import open_assistant
from nplm_keyboard.frontends.widgets.settings_dialog import SettingsDialog

SAVED_CHOICE = partial(open_assistant, None)


def chooser_of(writer):
    writer.command("settings")
    return writer.window.findChild(SettingsDialog).controls["model"]


def first_after(writer, text):
    writer.put(f"{text}‸")
    return writer.look()[0]


def test_a_chosen_model_applies_at_once_and_after_a_restart(start, tiny_model):
    writer = start(opener=SAVED_CHOICE)
    chooser = chooser_of(writer)
    writer.answer(tiny_model)
    chooser.choose.click()
    writer.wait(chooser.folder.text)
    assert first_after(writer, "Now the old horse eats ") == "hay"
    assert first_after(start(opener=SAVED_CHOICE), "Now the old horse eats ") == "hay"
    chooser.reset.click()
    writer.wait(lambda: not chooser.folder.text())
    assert first_after(writer, "Thank you very ") == "much"


def test_a_folder_with_no_model_changes_nothing(writer, tmp_path):
    said = writer.answer(tmp_path, "OK")
    chooser_of(writer).choose.click()
    writer.wait(lambda: said)
    assert "model.json" in said[0]
    assert writer.window.preferences.now.model == ""
    assert first_after(writer, "Thank you very ") == "much"


def test_a_model_that_has_gone_gives_way_to_the_bundled_ones(writer, start, tiny_model, tmp_path):
    writer.window.preferences.change(model=str(shutil.copytree(tiny_model, tmp_path / "mine")))
    shutil.rmtree(tmp_path / "mine")
    later = start(opener=SAVED_CHOICE)
    assert "bundled models are used" in later.notice("message").label.text()
    assert first_after(later, "Thank you very ") == "much"
