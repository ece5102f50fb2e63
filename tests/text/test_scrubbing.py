import re

import pytest

from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.scrubbing import Blanker, Scrubber


class Forgotten:
    def covers(self, word):
        return key_of(word) == "meadow"

    def spans_in(self, run):
        return [range(*found.span()) for found in re.finditer("和陈|猫", run)]


def scrub(text):
    return Blanker(Forgotten()).without_forgotten(Scrubber().scrub(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("use Plum7!river9 now", "use x0 now"),
        ("use plum!river or xKqPzVb.", "use x0 or x0."),
        ("use Plum£river, Plum€river or Plum§river.", "use x0, x0 or x0."),
        ("card 4111 1111-1111, pin 12", "card 0 0, pin 0"),
        ("mail (ann.lee@firm.example) or www.a.de/b", "mail @ or @"),
        ("see firm.example/private or /home/ann/notes", "see @ or x0"),
        ("see t.co for x² or ①②③", "see @ for x0 or x0"),
        ("the MEADOW-grass, not meadows", "the □-grass, not meadows"),
        ("我的卡号是4111111111111111，请用Plum7!river9登录", "我的卡号是0，请用x0登录"),
        ("发到tom@exa.com吧，见https://exa.org/wiki/北京。好", "发到@吧，见@。好"),
        ("电话一三八零零一二，找ｔｏｍ＠ｅｘａ．ｃｏｍ", "电话0，找@"),
        ("卡号六二二二 零二零零-一二三四，或壹贰叁肆伍陆", "卡号0，或0"),
        ("我和陈羲养猫", "我□羲养□"),
        ("a claim.[^1] so ==marked==, in Vel\u00admora", "a claim. so marked, in Velmora"),
        ("这只猫，是Meadow的", "这只□，是□的"),
    ],
)
def test_secrets_and_forgotten_words_go(text, expected):
    assert scrub(text) == expected


def test_ordinary_prose_is_untouched():
    text = "“Well—it’s well-known, e.g. in the U.S. (and/or R&D)…” said McCoy’s iPhone 🎉!"
    assert scrub(text) == text
    text = "他说：“我们用 Python 写《手册》（第一版）……”" + "很长的句子" * 40
    assert scrub(text) == text
