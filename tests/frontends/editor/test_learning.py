import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from nplm_keyboard import Assistant
from nplm_keyboard.frontends.editor import importing
from nplm_keyboard.frontends.widgets.profile_dialog import ProfileDialog
from nplm_keyboard.profile.checkpoint_data import TunedNetwork
from nplm_keyboard.profile.checkpoints import Scores
from nplm_keyboard.profile.sources import Source
from tests.helpers import run, stored_bytes, story, words, write

Key = Qt.Key


@pytest.fixture
def learner(writer):
    writer.notice("consent").buttons["&Yes, learn"].click()
    return writer


def learned(assistant):
    query = "SELECT text FROM sentences"
    return [
        row[0].strip() for row in assistant.profile.database.read(lambda c: [*c.execute(query)])
    ]


def test_nothing_is_learned_before_a_yes(writer, assistant):
    writer.type("Before any answer. ")
    writer.press(Key.Key_F12)
    writer.type("After a stray key. ")
    assert writer.window.status.learning.text() == "Not learning"
    writer.notice("consent").buttons["&Yes, learn"].click()
    writer.type("After the yes. ")
    writer.quit()
    assert learned(assistant) == ["After the yes."]


def test_a_no_is_remembered(writer, start, assistant):
    writer.notice("consent").buttons["&No"].click()
    writer.type("Private. ")
    writer.quit()
    assert "consent" not in start().window.notices.shown
    assert learned(assistant) == []


def test_one_key_pauses(learner, assistant):
    learner.type("One. ")
    learner.press(Key.Key_F12)
    assert learner.window.status.learning.text() == "Learning paused"
    learner.type("Two. ")
    learner.press(Key.Key_F12)
    learner.type("Three. ")
    learner.quit()
    assert learned(assistant) == ["One.", "Three."]


def test_a_name_is_learned_however_it_was_ended(learner, assistant):
    learner.type("I saw Velmora today. We like Velmora\nThey left Velmora.")
    learner.quit()
    assert words(assistant, "Velm")[0] == "Velmora"
    assert assistant.word_list()[0].uses == 3


def test_a_correction_takes_back_what_was_learned(learner, assistant, home):
    learner.type("Light the lantren now. ")
    learner.wait(lambda: learned(assistant))
    learner.type("\b" * 9 + "ern now. ")
    learner.quit()
    assert learned(assistant) == ["Light the lantern now."]
    assert b"lantren" not in stored_bytes(home / "profile")


def test_accepted_words_count_unless_undone(learner, assistant):
    learner.type("Thank you very ")
    learner.accept("much")
    learner.type("for my bicy")
    learner.accept("bicycle")
    learner.control(Key.Key_Z)
    learner.quit()
    assert learned(assistant) == ["Thank you very much for my"]


def test_the_word_at_the_caret_is_not_settled_by_a_space_that_was_there(learner, assistant):
    learner.put("See ‸ at noon")
    learner.type("you internati")
    learner.quit()
    assert learned(assistant) == ["you"]


def test_opened_and_pasted_text_is_not_learned(learner, assistant, tmp_path):
    (tmp_path / "theirs.txt").write_text("Someone elsee wrote this.")
    learner.window.workspace.open_file(tmp_path / "theirs.txt")
    learner.type("My words 🎉 and ")
    QApplication.clipboard().setText("pasted words ")
    learner.control(Key.Key_V)
    learner.type("more. Half")
    for _ in range(10):
        learner.control(Key.Key_S)
    learner.quit()
    assert learned(assistant) == ["My words 🎉 and", "more."]


def test_a_message_copied_out_stays_learned_when_the_page_is_cleared(learner, assistant):
    learner.type("Sent by mail.")
    learner.command("copy_all")
    learner.control(Key.Key_A)
    learner.type("Thrown away.")
    learner.control(Key.Key_A)
    learner.type("Next one.")
    learner.quit()
    assert learned(assistant) == ["Sent by mail.", "Next one."]


def test_a_right_click_hides_a_suggestion_and_can_be_undone(writer):
    writer.type("Thank you very ")
    assert writer.look()[0] == "much"
    writer.window.strip.slots[0].customContextMenuRequested.emit(QPoint())
    menu = writer.window.strip.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    undo = writer.notice("hidden").buttons["&Undo"]
    assert len(set(writer.look()) - {"much"}) == 5
    undo.click()
    writer.wait(lambda: "much" in writer.window.strip.words)


def test_an_abbreviation_expands_only_when_picked(writer, assistant):
    assistant.abbreviate("brb", "be <b>right & back")
    writer.type("brb brb")
    writer.accept("be <b>right & back")
    assert writer.text == "brb be <b>right & back ‸"


def test_the_word_list_adds_and_asks_before_forgetting(writer, assistant):
    writer.command("show_learned")
    page = writer.window.findChild(ProfileDialog).words
    page.search.setText("Quenby")
    page.buttons["&Add"].click()
    writer.wait(page.table.topLevelItemCount)
    writer.answer("Cancel", "Yes")
    page.buttons["&Forget…"].click()
    assert "Quenby" in words(assistant, "Quen")
    page.buttons["&Forget…"].click()
    writer.wait(lambda: not page.table.topLevelItemCount())
    assert "Quenby" not in words(assistant, "Quen")


def test_importing_asks_whose_mail_and_the_source_can_be_removed(writer, assistant, tmp_path):
    (tmp_path / "a.eml").write_text("From: ann@x.example\n\nMine.")
    (tmp_path / "b.eml").write_text("From: bo@x.example\n\nTheirs.")
    said = writer.answer("ann@x.example", "OK")
    importing.import_paths(writer.window, writer.window.jobs, sorted(tmp_path.glob("*.eml")))
    writer.wait(lambda: len(said) == 2)
    assert said[1].startswith("Learned 1 new word of text from 1 file; skipped 1. Mail from ann@")
    assert learned(assistant) == ["Mine."]

    writer.command("show_learned")
    dialog = writer.window.findChild(ProfileDialog)
    dialog.pages.setCurrentWidget(dialog.sources)
    writer.wait(dialog.sources.table.topLevelItemCount)
    dialog.sources.table.setCurrentItem(dialog.sources.table.topLevelItem(0))
    writer.answer("Yes")
    dialog.sources.buttons["&Remove…"].click()
    writer.wait(lambda: learned(assistant) == [])


def test_export_erase_and_import_ask_first(learner, assistant, tmp_path):
    assistant.learn("Kept safe.")
    learner.answer(tmp_path / "copy", "Cancel", "Erase Everything", tmp_path / "copy", "Import")
    learner.command("export_profile")
    learner.wait((tmp_path / "copy").exists)
    learner.command("erase")
    assert learned(assistant) == ["Kept safe."]
    learner.refocus()
    learner.type("Typed just before. ")
    learner.command("erase")
    learner.wait(learner.window.first_start.isVisible)
    assert learned(assistant) == []
    learner.command("import_profile")
    learner.wait(lambda: learned(assistant))
    learner.configure(learning="on")
    learner.quit()
    assert learned(assistant) == ["Kept safe."]


@pytest.mark.parametrize("cause", ["asked", "idle", "new base"])
def test_fine_tuning_runs_beside_typing(start, tiny_model, cause):
    tiny = Assistant.open(tiny_model)
    tiny.learn(story(400, seed=3, places=["Velmora", "the barn"]))
    if cause == "new base":
        tiny.profile.checkpoints.add("older", TunedNetwork([], [], b"?"), 1, Scores(9, 8))
    writer = start(opener=lambda tell: Assistant.open(tiny_model, tell=tell))
    learning = writer.window.learning
    if cause == "asked":
        writer.command("fine_tune")
    elif cause == "idle":
        writer.window.preferences.change(fine_tune_when_idle=True)
        learning.idle.start(0)
    writer.wait(lambda: learning.tuning is not None)
    writer.type("Now the cat eats ")
    assert writer.look()[0] == "fish"
    writer.wait(lambda: learning.tuning is None)
    assert tiny.live_checkpoints()
    assert not tiny.needs_rebuild


def test_the_consent_question_is_true(writer, assistant):
    question = writer.notice("consent").label.text()
    assert "Digits, e-mail and web addresses, and sentences that mention a password" in question
    assert "Names, streets and other words are kept" in question
    writer.notice("consent").buttons["&Yes, learn"].click()
    writer.type("Ann is at 47 Harcourt Road, ann@x.example or www.x.example. My PIN is secret. ")
    writer.quit()
    assert learned(assistant) == ["Ann is at 0 Harcourt Road, @ or @."]


def test_old_secrets_are_told_of_once_with_an_offer_to_delete_them(start, home):
    shutil.copytree(Path(__file__).parents[2] / "fixtures/version1/home/profile", home / "profile")
    writer = start()
    writer.notice("secrets").buttons["&Delete them"].click()
    assert writer.notice("message").label.text() == "Deleted 3 sentences."
    assert writer.window.jobs.assistant.count_secrets() == 0


def test_forgetting_says_what_else_went(writer, assistant):
    assistant.abbreviate("vv", "visit Velmora")
    writer.command("show_learned")
    page = writer.window.findChild(ProfileDialog).words
    page.search.setText("Velmora")
    writer.answer("Yes")
    page.buttons["&Forget…"].click()
    writer.wait(lambda: "vv" in page.outcome.text())


def test_several_sources_go_at_once(writer, assistant, tmp_path):
    assistant.learn_files([write(tmp_path / f"{name}.txt", f"By {name}.") for name in "ab"])
    writer.command("show_learned")
    dialog = writer.window.findChild(ProfileDialog)
    dialog.pages.setCurrentWidget(page := dialog.sources)
    writer.wait(lambda: page.table.topLevelItemCount() == 2)
    said = writer.answer("Yes")
    page.buttons["Select &All"].click()
    page.buttons["&Remove…"].click()
    writer.wait(lambda: not assistant.sources())
    assert "2 sources" in said[0]


def test_word_lists_are_imported_and_exported(writer, tmp_path):
    listed = write(tmp_path / "mine.txt", "Tarnowick\nQuenby\n")
    said = writer.answer(listed, "OK", tmp_path / "out.csv")
    writer.command("import_words")
    writer.wait(lambda: said)
    writer.put("Ask Tarnow‸")
    assert "Tarnowick" in writer.look()
    writer.command("export_words")
    writer.wait((tmp_path / "out.csv").exists)
    assert "Quenby" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_replacing_all_leaves_the_writers_other_words_learned(learner, assistant):
    learner.type("We met Zorblat today. Then Zorblat went home. ")
    learner.window.find_bar.wanted.setText("Zorblat")
    learner.window.find_bar.replacement.setText("Ann")
    learner.window.find_bar.replace_all()
    learner.quit()
    assert learned(assistant) == ["We met", "today.", "Then", "went home."]


def test_undo_and_redo_keep_what_was_typed_learned(learner, assistant):
    learner.type("Light the lantern now.")
    learner.control(Key.Key_A)
    learner.press(Key.Key_Delete)
    for key in (Key.Key_Z, Key.Key_Z, Key.Key_Y):
        learner.control(key)
    learner.quit()
    assert learned(assistant) == ["Light the lantern now."]


def test_only_the_words_that_stay_undone_are_unlearned(learner, assistant):
    learner.type("Light the lantern now. Then go home. ")
    for key in [Key.Key_Z] * 5 + [Key.Key_Y] * 2:
        learner.control(key)
    learner.quit()
    assert learned(assistant) == ["Light the lantern now."]


THIEF = "My neighbour Quillfeather is a thief. "


def forget_the_name(writer, dialog):
    dialog.words.search.setText("Quillfeather")
    writer.answer("Yes")
    dialog.words.buttons["&Forget…"].click()


def removing(label):
    def remove(writer, dialog):
        dialog.pages.setCurrentWidget(page := dialog.sources)
        writer.wait(lambda: page.table.topLevelItemCount() == 2)
        page.table.setCurrentItem(page.table.findItems(label, Qt.MatchFlag.MatchExactly)[0])
        writer.answer("Yes")
        page.buttons["&Remove…"].click()

    return remove


def type_and_visit_the_profile(writer, assistant, act):
    assistant.learn("Given.")
    writer.type(THIEF)
    writer.command("show_learned")
    act(writer, dialog := writer.window.findChild(ProfileDialog))
    dialog.reject()
    writer.refocus()


@pytest.mark.parametrize(
    "act",
    [lambda *_: None, forget_the_name, removing("Given by a script")],
    ids=["nothing", "a word forgotten", "another source removed"],
)
def test_deleting_still_unlearns_after_a_look_at_the_profile(learner, assistant, act):
    type_and_visit_the_profile(learner, assistant, act)
    learner.control(Key.Key_A)
    learner.press(Key.Key_Delete)
    learner.quit()
    assert set(learned(assistant)) <= {"Given."}


@pytest.mark.parametrize("act", [forget_the_name, removing("Typed in the editor")])
def test_what_went_from_the_profile_does_not_come_back_from_a_tab(learner, assistant, home, act):
    type_and_visit_the_profile(learner, assistant, act)
    learner.control(Key.Key_Home)
    learner.type("A new start. ")
    learner.control(Key.Key_End)
    learner.quit()
    assert "A new start." in learned(assistant)
    assert b"quillfeather" not in stored_bytes(home / "profile")


def test_the_typed_source_is_known_whatever_its_label(learner, assistant, home, monkeypatch):
    monkeypatch.setattr(Source, "label", property(lambda source: source.name.upper()))
    type_and_visit_the_profile(learner, assistant, removing("TYPED IN THE EDITOR"))
    learner.control(Key.Key_Home)
    learner.type("A new start. ")
    learner.quit()
    assert b"quillfeather" not in stored_bytes(home / "profile")


def test_what_a_command_removed_does_not_come_back_from_a_tab(learner, assistant, home):
    learner.type(THIEF)
    learner.wait(assistant.sources)
    run("profile", "remove-source", assistant.sources()[0].id).check_returncode()
    learner.control(Key.Key_Home)
    learner.look()
    learner.type("A new start. ")
    learner.quit()
    assert learned(assistant) == ["A new start."]
    assert b"quillfeather" not in stored_bytes(home / "profile")
