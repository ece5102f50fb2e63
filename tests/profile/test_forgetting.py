import os
import sys
from functools import cache

import pytest

from nplm_keyboard.assistant import upkeep as upkeep_module
from nplm_keyboard.system.errors import ProfileError
from tests.helpers import holders_in_memory, run, stored_bytes, words
from tests.profile.probes import add_checkpoint, learn_file, prose, texts, uses

REAL_WORDS = cache(upkeep_module._RealWords)


@pytest.fixture(autouse=True)
def read_the_lexicons_once(monkeypatch):
    monkeypatch.setattr(upkeep_module, "_RealWords", REAL_WORDS)


def test_every_form_goes_from_every_file(assistant, open_assistant, home, tmp_path):
    text = "I saw Velmora’s gate. Two Velmoras fell. VELMORA-grass grows. Velmora'll ask D'Velmora."
    assistant.learn(text + prose(1000, seed=1))
    for name in ("letterToVelmora.txt", "myvelmoranotes2024.txt"):
        learn_file(assistant, tmp_path / name, f"A note. {name[:2]}")
    assistant.abbreviate("mw", "write to velmora99@example.org")
    assistant.add_words(["Velmora", "Velmora-Tarnowick"])
    add_checkpoint(assistant)
    assert "Velmora" in words(assistant, "I saw Velm")
    gone = assistant.forget("velmora")
    for told in ("“mw”", "“Velmora-Tarnowick”", "2 sources", "1 checkpoint", "4 stored sentences"):
        assert told in gone.message
    assistant.learn("Again: " + text)
    for current in (assistant, open_assistant()):
        for typed in ("velm", "Velm", "VELM", "Velmroa"):
            assert "velmora" not in str(words(current, f"{text} I saw {typed}", 9)).lower()
    assert b"velmora" not in stored_bytes(home)
    assert uses(assistant, "gate") == 2


@pytest.mark.parametrize("elsewhere", [False, True])
def test_it_goes_from_a_running_programs_caches(assistant, upkeep, elsewhere):
    assistant.learn("I saw Velmora today. We all like Velmora.")
    assert "Velmora" in words(assistant, "I saw Velmora. I saw Vel")
    assert holders_in_memory(assistant, "velmora")
    (upkeep if elsewhere else assistant).forget("Velmora")
    assistant.refresh()
    assert holders_in_memory(assistant, "velmora") == []


def test_a_removed_source_goes_from_a_running_programs_caches(assistant, upkeep):
    upkeep.learn("I saw Velmora today. We all like Velmora.")
    assert "Velmora" in words(assistant, "I saw Vel")
    assert holders_in_memory(assistant, "velmora")
    upkeep.remove_sources([upkeep.sources()[0].id])
    assistant.refresh()
    assert holders_in_memory(assistant, "velmora") == []


def test_a_name_goes_with_any_ending_after_an_apostrophe(upkeep):
    upkeep.learn("Sonra Velmora'ya kitap verdim. I couldn't.")
    upkeep.forget_words(["Velmora", "couldn"])
    assert texts(upkeep) == ["Sonra □ kitap verdim.", "I couldn't."]


def test_no_other_real_word_goes(upkeep, tmp_path):
    learn_file(upkeep, tmp_path / "marketForMark.txt", "Mark'll put marks on d'Mark's market.")
    upkeep.learn("Don, don't go at one o'clock.")
    upkeep.forget_words(["Mark", "Don", "clock"])
    assert texts(upkeep) == ["□ put marks on □ market.", "□, don't go at one o'clock."]
    assert upkeep.sources()[0].name.endswith("marketFor□.txt")


@pytest.mark.parametrize(
    ("named", "text"),
    [("izmir", "İzmir, İZMİR"), ("Veßla", "VESSLA, Veßla"), ("VESSLA", "Veßla, VESSLA")],
)
def test_any_letter_case_goes_in_any_language(upkeep, named, text):
    upkeep.learn(text)
    upkeep.forget(named)
    assert texts(upkeep) == ["□, □"]


def test_a_compound_goes_with_its_own_names_but_not_its_RealWords(upkeep):
    upkeep.learn("Ask Smith-Jonezz. Ask Smith. Ask Jonezz. A well-known man is well in New York.")
    upkeep.forget_words(["Smith-Jonezz", "well-known", "new york"])
    upkeep.learn("It is well-known, and new.")
    assert texts(upkeep) == [
        "Ask □.",
        "Ask Smith.",
        "Ask □.",
        "A □ man is well in □.",
        "It is □, and new.",
    ]
    upkeep.allow_words("smith-jonezz")
    upkeep.learn("See Smith-Jonezz.")
    assert texts(upkeep)[-1] == "See Smith-Jonezz."


def test_a_bad_entry_stops_no_other(upkeep):
    upkeep.learn("Ask Velmora, Smith-Jonez and Quenby.")
    result = run("words", "forget", "Velmora", "?!", "Smith-Jonez", "Quenby")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "“?!”" in result.stderr
    assert "“Quenby”" in result.stdout
    assert texts(upkeep) == ["Ask □, □ and □."]
    with pytest.raises(ProfileError, match="not a word"):
        upkeep.forget(" ")


@pytest.mark.parametrize("names", [("Anna", "Bella"), ("\udcff", "\udcfe")])
def test_sources_whose_names_come_to_look_alike_stay_apart(upkeep, tmp_path, names):
    if sys.platform != "linux" and not names[0].isalpha():
        pytest.skip("Only Linux has names that are not Unicode")
    for name, text in zip(names, ("One letter.", "Another letter."), strict=True):
        learn_file(upkeep, tmp_path / "b" / f"{name}.txt", text)
    upkeep.forget_words(["Anna", "Bella"])
    upkeep.learn_files(tmp_path / "b")
    assert len(upkeep.sources()) == 2
    assert texts(upkeep) == ["One letter.", "Another letter."]


def test_a_checkpoint_goes_with_text_that_left_its_file(upkeep, tmp_path, home, notices):
    learn_file(upkeep, tmp_path / "diary.txt", "I regret Zorblat.")
    add_checkpoint(upkeep)
    learn_file(upkeep, tmp_path / "diary.txt", "It rained. I regret Zorblat.")
    assert upkeep.checkpoints()
    learn_file(upkeep, tmp_path / "diary.txt", "All is well.")
    assert "1 checkpoint" in notices[0]
    assert b"zorblat" not in stored_bytes(home)


def test_a_checkpoint_goes_with_a_source_whose_text_was_rearranged(upkeep, tmp_path):
    learn_file(upkeep, tmp_path / "diary.txt", "I regret Zorblat.")
    add_checkpoint(upkeep)
    learn_file(upkeep, tmp_path / "diary.txt", "Zorblat I regret.")
    learn_file(upkeep, tmp_path / "later.txt", "All is well.")
    assert upkeep.remove_sources([2]) == "Removed 1 source."
    assert "1 checkpoint" in upkeep.remove_sources([1])
    assert upkeep.checkpoints() == []


def test_typing_costs_a_checkpoint_only_if_it_alone_would_keep_a_word(upkeep, home):
    upkeep.change_settings(learning="on")
    upkeep.learn("It is very late.")
    upkeep.store_typed("sitting", ["I very much regret Zorblat"])
    add_checkpoint(upkeep)
    for text in ("I much regret Zorblat adn", "I much regret Zorblat and"):
        upkeep.store_typed("sitting", [text])
    assert upkeep.checkpoints()
    upkeep.store_typed("sitting", ["I much regret"])
    assert b"zorblat" not in stored_bytes(home)


def test_several_sources_go_at_once_or_not_at_all(upkeep, tmp_path, home):
    for name in ("Velmora", "Quenby", "Zorblat"):
        learn_file(upkeep, tmp_path / f"{name[0]}.txt", f"Ask {name}. " + prose(500, seed=name))
    with pytest.raises(ProfileError, match="number 9"):
        upkeep.remove_sources([1, 9])
    assert len(upkeep.sources()) == 3
    assert run("profile", "remove-source", 1, 3).stdout == "Removed 2 sources.\n"
    assert [uses(upkeep, key) for key in ("velmora", "quenby", "zorblat")] == [0, 1, 0]
    assert b"velmora" not in stored_bytes(home)


def test_forgetting_reaches_set_aside_copies_and_stray_files(upkeep, store):
    upkeep.learn("Ask Velmora. Ask Quenby.")
    store.write_bytes(b"\0" * 16 + store.read_bytes()[16:])
    upkeep.sources()
    (aside,) = store.parent.glob("profile.damaged-*")
    os.link(aside, store.with_name(".profile.sqlite3.0123abcd.tmp"))
    assert "1 set-aside copy" in upkeep.forget("Velmora").message
    assert b"velmora" not in stored_bytes(store.parent)
    assert texts(upkeep) == ["Ask □.", "Ask Quenby."]


def test_a_forgotten_typo_takes_no_entry_that_merely_holds_its_letters(upkeep):
    upkeep.abbreviate("tm", "see you tomorrow")
    upkeep.abbreviate("mk", "write to mykowal@example.org")
    upkeep.add_words(["Kowalczyk", "KowalTech"])
    gone = upkeep.forget_words(["tomorro", "Kowal"])
    assert (gone.abbreviations, gone.added_words) == (["mk"], ["KowalTech"])
    assert upkeep.abbreviations() == {"tm": "see you tomorrow"}
    assert [*upkeep.word_choices().added.values()] == ["Kowalczyk"]


@pytest.mark.parametrize(
    "forms",
    [
        ["Веллморов", "Веллморова", "Веллморову", "Веллморовым", "Веллморовой"],
        ["Зорблатская", "Зорблатский", "Зорблатского", "Зорблатскую"],
        ["Квенбина", "Квенбине", "Квенбину"],
    ],
)
def test_a_name_goes_in_all_its_cases(upkeep, forms):
    upkeep.learn(" ".join(f"Это {form}." for form in forms))
    upkeep.forget_words([forms[0], "½"])
    assert texts(upkeep) == ["Это □."] * len(forms)


@pytest.mark.parametrize("bar", ["hide_words", "forget_words"])
@pytest.mark.parametrize(
    ("entry", "before", "offered"),
    [
        ("Orvelune", "Je parle souvent ", "d'Orvelune"),
        ("école", "Les enfants vont à ", "l'école"),
        ("acqua", "Mi piace il rumore ", "dell'acqua"),
        ("Mark Zorblat", "I had lunch with Mark ", "Zorblat"),
        ("Anne-Quenbyth", "Please ask Anne-", "Quenbyth"),
    ],
)
def test_a_barred_word_is_not_offered_as_part_of_another(assistant, bar, entry, before, offered):
    for number in range(8):
        assistant.learn(f"{'Oh ' * number}\n{before}{offered}.")
    assert offered in words(assistant, before)
    getattr(assistant, bar)(entry)
    assert offered not in words(assistant, before) + words(assistant, before + offered[:-1])


@pytest.mark.parametrize(
    ("entry", "within", "elsewhere", "last"),
    [
        ("New York", "They moved to New Yo", "It is new. Yor", "York"),
        ("follow-up", "Send the follow-", "I will follow ", "up"),
    ],
)
def test_the_last_word_of_a_hidden_entry_is_offered_elsewhere(
    assistant, entry, within, elsewhere, last
):
    assert last in words(assistant, within)
    assistant.hide_words(entry)
    assert last not in words(assistant, within)
    assert last in words(assistant, elsewhere)


def test_a_name_goes_from_words_that_are_made_from_it(upkeep, tmp_path, home):
    text = "Ask VelmoraTech, MyVelmora’s, d'VelmoraLabs and VELMORAWorks."
    learn_file(upkeep, tmp_path / "a.txt", text)
    add_checkpoint(upkeep)
    assert upkeep.forget("Velmora").checkpoints == 1
    learn_file(upkeep, tmp_path / "b.txt", f"Now: {text}")
    assert texts(upkeep) == ["Ask □, □, □ and □.", "Now: Ask □, □, □ and □."]
    assert b"velmora" not in stored_bytes(home)
    upkeep.allow_words("Velmora")
    upkeep.learn("See VelmoraTech.")
    assert texts(upkeep)[-1] == "See VelmoraTech."


def test_a_word_that_only_holds_its_letters_stays(upkeep, tmp_path):
    text = "Arthur took an iPhone and Velmorak to the party at McDonald's."
    learn_file(upkeep, tmp_path / "a.txt", text)
    upkeep.forget_words(["Art", "phone", "Donald", "Velmora"])
    assert texts(upkeep) == [text]


def test_the_word_after_a_forgotten_possessive_is_no_part_of_a_compound(upkeep):
    upkeep.learn("I like Velmora's boat and Smith-Jonezz too.")
    upkeep.forget_words(["Smith-Jonezz", "Velmora"])
    assert texts(upkeep) == ["I like □ boat and □ too."]


def test_a_compound_reaches_into_no_other_sentence(upkeep):
    upkeep.forget("well-known")
    upkeep.learn("I did it as well. Known faults remain.")
    assert texts(upkeep) == ["I did it as well.", "Known faults remain."]


@pytest.mark.parametrize("name", ["John I. Smith", "Ft. Smith", "Panic! At the Disco"])
def test_a_name_that_seems_to_end_a_sentence_is_kept_out(assistant, name):
    assistant.forget(name)
    assistant.learn(f"We saw {name} today. It rained.")
    assert texts(assistant) == ["We saw □ today.", "It rained."]


def test_a_document_still_counts_once_after_a_full_name_in_it_is_forgotten(upkeep):
    upkeep.learn("Ask Anna Velmora today.")
    upkeep.forget("Anna Velmora")
    upkeep.learn("Ask Anna Velmora today.")
    assert texts(upkeep) == ["Ask □ today."]


@pytest.mark.parametrize("name", ["约翰·史密斯", "约翰·维尔莫拉", "卡拉OK", "Velmora公司"])
def test_a_chinese_name_of_several_parts_goes_from_running_text(upkeep, name):
    upkeep.learn(f"我喜欢{name}和{name}的歌。")
    upkeep.forget(name)
    upkeep.learn(f"他说{name}很好。")
    assert texts(upkeep) == ["我喜欢□和□的歌。", "他说□很好。"]


def test_a_possessive_takes_its_stem_only_if_that_is_no_known_word(assistant):
    assistant.learn("It's your's, as it is your turn. Ask Quenbyth.")
    assistant.forget_words(["your's", "it's", "Quenbyth's"])
    assert texts(assistant) == ["□ □, as it is your turn.", "Ask □."]
    assert "your" in words(assistant, "Thank you for ")
    assert "it's" not in words(assistant, "I think it'") + words(assistant, "I think it")
    assistant.allow_words("it's")
    assistant.learn("So it's your's.")
    assert texts(assistant)[-1] == "So it's □."


def test_a_full_name_goes_in_all_its_cases(upkeep):
    upkeep.learn("Иван Петров ушёл. Я видел Ивана Петрова. Пойду с Иваном Петровым и Иваном.")
    upkeep.forget("Иван Петров")
    assert texts(upkeep) == ["□ ушёл.", "Я видел □.", "Пойду с □ и Иваном."]
    upkeep.allow_words("Иван Петров")
    upkeep.learn("Скажи Ивану Петрову.")
    assert texts(upkeep)[-1] == "Скажи Ивану Петрову."


def test_an_import_takes_an_entry_only_for_a_word_that_it_brings(upkeep, tmp_path):
    upkeep.forget_words(["Velmora", "Zorblat"])
    upkeep.export_profile(tmp_path / "export")
    upkeep.allow_words("Zorblat")
    upkeep.abbreviate("sig", "Sam Velmora")
    upkeep.abbreviate("both", "Velmora and Zorblat")
    upkeep.add_words("sam@velmora.org")
    upkeep.import_profile(tmp_path / "export")
    assert upkeep.abbreviations() == {"sig": "Sam Velmora"}
    assert [*upkeep.word_choices().added] == ["sam@velmora.org"]


def test_only_the_name_goes_from_a_chinese_file_name(upkeep, tmp_path):
    learn_file(upkeep, tmp_path / "给魏岚珂的信.txt", "你好。")
    upkeep.forget("魏岚珂")
    assert upkeep.sources()[0].name.endswith("给□的信.txt")
