import json
import subprocess
import sys

import pytest

from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.settings_file import SettingsFile
from nplm_keyboard.text.segmenting import is_unspaced
from tests.helpers import CHINESE_MODEL, invoke, stored_bytes, story, words, write

NAME = "岚霏"
SENTENCES = f"我昨天去看{NAME}了。今天{NAME}很开心。我们都喜欢{NAME}。"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("非常感谢", "你"),
        ("今天天气", "很"),
        ("你叫什么", "名字"),
        ("我喜欢蝴", "蝶"),
        ("我们去图书", "馆"),
        ("他出生于1990", "年"),
        ("很长的一段话" * 5000 + "你叫什么", "名字"),
    ],
    ids=range(7),
)
def test_the_next_word_or_the_rest_of_this_one(english, text, word):
    found = english.suggest(text)
    assert word in [one.word for one in found]
    assert all(is_unspaced(one.word) and one.replaces == 0 for one in found)


def test_the_rest_of_a_word_is_marked_as_a_completion(english):
    assert english.suggest("我喜欢蝴")[0].kind == "completion"
    assert english.suggest("你叫什么")[0].kind == "next"


@pytest.mark.parametrize("word", ["蝴蝶", "咖啡", "尴尬", "蘑菇"])
def test_a_character_that_is_no_word_by_itself_is_completed_first(english, word):
    assert words(english, word[0])[0] == word[1]


def test_a_hidden_name_does_not_come_about_in_three_pieces(assistant):
    for verb in "来走到笑":
        assistant.learn(f"今天欧阳岚溪{verb}了。")
    assert "溪" in words(assistant, "今天欧阳岚")
    assistant.hide_words("欧阳岚溪")
    assert "溪" not in words(assistant, "今天欧阳岚")


def test_a_list_does_not_depend_on_the_one_before(assistant):
    alone = assistant.suggest("请查")
    assistant.drop_text()
    assistant.suggest("新年")
    assert assistant.suggest("请查") == alone


def test_both_languages_in_one_document(english):
    assert words(english, "我们用 Pyth")[0] == "Python"
    assert all(
        map(is_unspaced, words(english, "我们用 Python ") + words(english, "我们用 Python 写"))
    )
    assert words(english, "你好。Thank you very ")[0] == "much"
    assert all(map(str.isascii, words(english, "I met 王伟 and 王伟 ", 50)))


def test_a_word_from_the_open_document(english):
    assert NAME[1] in words(english, f"{SENTENCES}后来{NAME[0]}")


def test_an_obscenity_is_not_offered_even_in_pieces(assistant):
    assistant.learn("你这个傻逼。他是傻逼。真是傻逼。")
    assert "逼" not in words(assistant, "你这个傻", 20)
    assistant.add_words("傻逼")
    assert "逼" in words(assistant, "你这个傻")


def test_the_filter_spares_ordinary_words(english):
    assert "的" in words(english, "这是我妈妈")
    assert len(words(english, "屌")) == 5


def test_a_setting_chooses_the_language_of_an_empty_document(assistant):
    assert all(map(str.isascii, words(assistant, "")))
    SettingsFile(profile_folder()).change(opening_language="zh")
    assert "我" in words(assistant, "")
    assert words(assistant, "Thank you very ")[0] == "much"


def test_english_alone_loads_nothing_chinese():
    script = """
import sys
from nplm_keyboard import Assistant
assistant = Assistant.open()
assistant.learn("We sailed to Velmora.")
assistant.suggest(""), assistant.suggest("See you “soon” "), assistant.word_list()
print("rjieba" in sys.modules, [folder.name for folder in assistant.models_in_use])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "False ['en']\n", result.stderr


def test_a_name_is_offered_whole_and_listed(assistant):
    assert "陈羲" not in words(assistant, "明天我和")
    assistant.learn("今天我和陈羲吃饭。昨天我和陈羲打球。后来我和陈羲回家。")
    assert "陈羲" in words(assistant, "明天我和")
    assert [(entry.word, entry.uses) for entry in assistant.word_list("陈")] == [("陈羲", 3)]


def test_a_name_that_is_cut_in_two_is_learned_and_forgotten(open_assistant, home):
    assert NAME[1] not in words(open_assistant(), f"这是{NAME[0]}")
    open_assistant().learn(SENTENCES)
    assistant = open_assistant()
    assert NAME[1] in words(assistant, f"这是{NAME[0]}", 2)
    assistant.forget(NAME)
    assistant.learn(f"{NAME}来了。和{NAME}说话。")
    assert NAME[1] not in words(assistant, f"{SENTENCES}这是{NAME[0]}", 50)
    assert NAME not in words(open_assistant(), f"{SENTENCES}我们都喜欢", 50)
    assert NAME.encode() not in stored_bytes(home)
    assert "很开心".encode() in stored_bytes(home)


def test_hiding_adding_and_abbreviating(assistant):
    for word in ("名字", "蝴蝶"):
        assistant.hide_words(word)
    assert "名字" not in words(assistant, "你叫什么", 20)
    assert "蝶" not in words(assistant, "我喜欢蝴", 20)
    assistant.add_words("霁月光风阁")
    assert words(assistant, "我们去霁月")[0] == "光风阁"
    assistant.abbreviate("地址", "北京市某某路")
    first = assistant.suggest("我的地址")[0]
    assert (first.word, first.replaces) == ("北京市某某路", 2)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_a_wrapped_file_is_imported_as_a_clean_one(assistant, tmp_path, encoding, suffix):
    text = f"上个星期天的下午我们一家人坐了很久的车到乡下去看{NAME}，她非常高兴。"
    cut = text.index(NAME) + 1
    path = tmp_path / f"a{suffix}"
    path.write_bytes(f"{text[:cut]}\r\n{text[cut:]}\r\n".encode(encoding))
    invoke("learn", path)
    query = "SELECT text FROM sentences"
    assert assistant.profile.database.read(lambda c: [*c.execute(query)]) == [(text,)]


def test_fine_tuning_serves_each_language_and_forgetting_retires_one(assistant):
    people, acts = "老王 小李 妈妈 同事".split(), "喝茶 下棋 钓鱼 爬山".split()  # noqa: SIM905
    pairs = [(a, b, c) for a in people for b in people for c in acts]
    assistant.learn("".join(f"周末{a}约{b}去青石湾{c}。" for a, b, c in pairs * 2))
    assistant.learn(story(3, seed=1))
    before = assistant.word_probability("周末老王", "约")[1]
    result = assistant.fine_tune()
    assert result.kept, result.message
    assert assistant.word_probability("周末老王", "约")[1] > before
    assert not assistant.needs_rebuild
    assistant.forget("去青石")  # never one token
    assert assistant.profile.checkpoints.all() == []


def test_evaluate(tmp_path):
    path = write(tmp_path / "a.txt", "你叫什么名字？\n\n我们用 Python 写。")
    (report,) = json.loads(invoke("evaluate", path, "--json"))
    assert report["words"] == 8
    assert report["next_word_recall"] > 20
    assert report["perplexity"] > 1


def test_chinese_takes_at_most_20_mb():
    assert sum(path.stat().st_size for path in CHINESE_MODEL.iterdir()) <= 20_000_000
