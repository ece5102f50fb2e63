import pytest

from tests.helpers import stored_bytes, words

VELMORA = "We sailed to Velmora at dawn. I love Velmora\nThey all left Velmora."
SECRETS = [
    "Plum7!river9",
    "4929 1735 8861",
    "ann.quorbel@zentrix.example",
    "https://vorn.example/q",
]


def test_a_new_word_is_offered_at_once_and_after_a_restart(assistant, open_assistant):
    assert "Velmora" not in words(assistant, "Velm")
    assistant.learn(VELMORA)
    assert words(assistant, "Velm")[0] == "Velmora"
    assert words(open_assistant(), "we like velm")[0] == "Velmora"


def test_one_use_is_not_enough(assistant):
    assistant.learn("We opened the gardne gate for Zorblat.")
    assert "garden" in words(assistant, "the gard")
    assert "gardne" not in words(assistant, "the gard", 50)
    assert "Zorblat" not in words(assistant, "for Zorb", 50)


def test_habitual_misspellings_are_not_taught_back_but_names_are(assistant):
    for thing in ("sun", "rain", "wind", "snow", "fog"):
        assistant.learn(f"Becuase of {thing}, Jonh left becuase the kubeflux beat Jonh.")
    assert "because" in words(assistant, "I left becu")
    assert "becuase" not in map(str.lower, words(assistant, "I left becu", 50))
    assert "Jonh" in words(assistant, "I met Jon")
    assert "kubeflux" in words(assistant, "the kube")
    assistant.add_words("becuase")
    assert "becuase" in words(assistant, "I left becu")


def test_a_phrase_is_learned(assistant):
    assert "walrus" not in words(assistant, "We saw the purple ")
    assistant.learn("I fed the purple walrus. Ask the purple walrus. So the purple walrus left.")
    assert "walrus" in words(assistant, "We saw the purple ")


def test_no_part_of_a_secret_is_stored(assistant, home):
    for verb in ("Use", "Try", "Send", "Keep", "Take"):
        assistant.learn(" and ".join(f"{verb} {secret}" for secret in SECRETS))
    stored = stored_bytes(home)
    assert b"keep" in stored
    for part in ("plum", "river", "4929", "1735", "8861", "quorbel", "zentrix", "vorn"):
        assert part.encode() not in stored
    assert not any("7" in word for word in words(assistant, "Use Plum", 50))


def test_learning_bit_by_bit_equals_loading_afresh(assistant, open_assistant):
    assistant.suggest("")
    assistant.learn(VELMORA)
    assistant.change_settings(learning="on")
    for last in ("We sailed to Zorblat. Hi Zorblat", "We sailed to Quenby. Oh Quenby"):
        assistant.store_typed("sitting", ["We sailed to Velmora at dawn.", last])
        assistant.suggest("")
    for text in ("We sailed to ", "Hi Zor", "Oh Qu", ""):
        now, afresh = assistant.suggest(text, 9), open_assistant().suggest(text, 9)
        assert [one.word for one in now] == [one.word for one in afresh]
        assert [one.probability for one in now] == pytest.approx([o.probability for o in afresh])


def test_forgetting(assistant, open_assistant, home):
    assistant.learn("I saw Meadow today. The meadow’s gate fell. MEADOW-grass grows. Meadow ran.")
    assistant.abbreviate("mw", "dear Meadow")
    assistant.add_words("Meadow")
    assert "Meadow" in words(assistant, "I saw Mea")
    assistant.forget("Meadow")
    assistant.learn("Meadow is back, and Meadow stays.")
    for current in (assistant, open_assistant()):
        for typed in ("mea", "Mea", "MEA", "meadwo"):
            offered = words(current, f"I saw Meadow. I saw {typed}", 9)
            assert len(offered) == 9
            assert not {"meadow", "meadow's"} & set(map(str.lower, offered))
    assert b"meadow" not in stored_bytes(home)
    assert b"gate fell" in stored_bytes(home)


def test_hiding_deletes_nothing_and_can_be_undone(assistant, open_assistant):
    assistant.learn(VELMORA)
    for word, text in (("however", "Howev"), ("Velmora", "Velm")):
        assistant.hide_words(word)
        assert word.lower() not in map(str.lower, words(open_assistant(), text, 20))
        assert len(words(assistant, text)) == 5
        assistant.allow_words(word.upper())
        assert words(assistant, text)[0] == word.capitalize()


def test_the_list_is_refilled_past_many_hidden_words(assistant):
    hidden = words(assistant, "I want to ", 15)
    for word in hidden:
        assistant.hide_words(word)
    assert len(set(words(assistant, "I want to ")) - set(hidden)) == 5


def test_an_added_word_beats_the_filter_and_keeps_its_case(assistant):
    assistant.add_words("bastard")
    assistant.add_words("zQuery")
    assert "bastard" in words(assistant, "a bastar")
    assert words(assistant, "use zq")[0] == "zQuery"


def test_the_word_list_says_why_a_word_is_not_offered(assistant):
    assistant.learn(VELMORA + " I met Zorblat.")
    assistant.hide_words("however")
    assistant.add_words("Quenby")
    assert {entry.word: entry.status for entry in assistant.word_list()} == {
        "however": "hidden",
        "Quenby": "added",
        "Velmora": "learned",
        "Zorblat": "held back",
    }
