"""Model-written ways of giving a secret. The secret is always `Sunflower`, in some case."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.text.secrets import AWAITED, awaits_secret, secret_spans

REPORTED = [
    "The password is now Sunflower.",
    "passphrase: correct horse battery Sunflower",
    "Password:\nSunflower",
    "My password is:\nSunflower",
    "My password for the bank is Sunflower!",
    "I changed the password to Sunflower.",
    "The password was Sunflower.",
    "Password - Sunflower",
    "Password\tSunflower",
    "Password：Sunflower",
    "**Password:** Sunflower",
    "Pass phrase: Sunflower",
    "Mein Passwort ist Sunflower.",
]
FURTHER = [
    "Sunflower is the password for the guest network.",
    "Use Sunflower when it asks for a passcode.",
    "user / pass: marta / Sunflower",
    "Log in with marta and Sunflower.",
    "u: marta p: Sunflower",
    "The wifi is Sunflower, all one word.",
    "my pasword is sunflower and dont tell",
    "DB_PASSWORD=Sunflower",
    "| Account | Password |\n|---|---|\n| bank | Sunflower |\n| shop | Sunflower |",
    "What was the password again? Oh yes, Sunflower.",
    "I reset the password this morning. The new one is Sunflower.",
    "Here is the password.\n\nSunflower",
    "Recovery phrase:\n1. table\n2. river\n3. sunflower",
    "My twelve words are table river sunflower orbit candle.",
    "The answer to my security question is Sunflower.",
    "First pet's name for the bank: Sunflower",
    "PIN for the tablet = Sunflower",
    "The code for the side gate is Sunflower.",
    "To unlock the laptop, type Sunflower.",
    "Your temporary login is Sunflower.",
    "The API token (keep it safe!) is Sunflower.",
    "pw Sunflower",
    "p/w for the router is sunflower I think",
    "Password for Dr. Lee's account, i.e. the old one, is Sunflower.",
    "Password:\n```\nSunflower\n```",
    "The magic word to get into the portal is Sunflower.",
    "The zip is encrypted with Sunflower.",
    "ＰＡＳＳＷＯＲＤ：Sunflower",
    "Das WLAN-Kennwort lautet Sunflower.",
    "Zugang: marta / Sunflower",
    "Mon nouveau mot de passe, c'est Sunflower.",
    "Le code de l'immeuble est Sunflower.",
    "La contrasena del correo es Sunflower.",
    "La clave es sunflower y el usuario es marta.",
    "A minha palavra-passe é Sunflower.",
    "La parola d’ordine è Sunflower.",
    "Het wifiwachtwoord is Sunflower.",
    "Логин marta, а паролем будет Sunflower.",
    "无线网的密码改成了 Sunflower。",
    "账号 marta，口令如下：\nSunflower",
]
HARDER = [
    "Wi-Fi: HomeNet / Sunflower",
    "the pass for the zoom is sunflower thanks",
    "Seed: table river sunflower orbit",
    "passwords:\nbank Tulip\nmail Sunflower",
    "Passwords\n- bank: Tulip\n- work mail: Sunflower",
    "Password for the mail.\nSunflower Power Tower",
    "The P.I.N. is Sunflower.",
    "my parsword is sunflower",
    "I changed my password. It's now Sunflower, so please update the app on your phone.",
    "I changed my password yesterday. Use Sunflower from now on.",
    "I reset the password. it is sunflower.",
    "Password reset!\nNew one: Sunflower",
    "Sunflower\nThat is my password.",
    "Authorization: Bearer Sunflower",
    "登录名 marta 密 码 Sunflower",
]
AFTER_THE_CUE = [
    "I changed the password. The new one is sunflower if you need it.",
    "My password was too short. It's now sunflower, so update the app.",
    "J'ai changé le mot de passe. Le nouveau, c'est sunflower.",
    "Cambié la contraseña. La nueva es sunflower.",
    "Я сменил пароль. Новый — sunflower.",
    "My password is below.\n\ntable river orbit sunflower\n\nThanks",
    "Here is my recovery phrase.\ntable river orbit maple velvet anchor sunflower lunar pepper",
    "Recovery phrase:\ntable river orbit maple\nvelvet anchor lunar pepper\nplum ivy sunflower fig",
    "Passwords\n\nBank - Tulip\nThe town library - Rose\nMail at work - Sunflower",
    "Site,User,Password\nMy own bank,anna,Tulip\nThe town library,anna,Sunflower",
    "Passwords\nMy own bank: Tulip\nThe town library: Rose\nThe mail at work: sunflower",
    "Ich habe das Passwort am 3. März auf Sunflower geändert.",
    "我的PIN是Sunflower。",
    "WiFi改成了Sunflower。",
    "My pass\u200bword is Sunflower.",
    "Sunflower ist seit dem 12. Mai unser Passwort.",
]


def kept(text):
    secret = {place for span in secret_spans(text) for place in span}
    return "".join(letter for place, letter in enumerate(text) if place not in secret)


@pytest.mark.parametrize("text", REPORTED + FURTHER + HARDER + AFTER_THE_CUE)
def test_a_secret_is_left_out(text):
    assert "sunflower" not in kept(text).lower()


@pytest.mark.parametrize(
    "text",
    [
        "She fixed it with a safety pin.",
        "Could you pass the salt, please?",
        "The key to good bread is time and patience.",
        "Our code review found nothing — a good sign for the launch.",
        "We finished the crossword and found my passport.",
        "It was an open secret that the mountain pass had closed.",
        "Das ist der Schlüssel zum Erfolg.",
        "Il passe par Lyon pour lire le code civil.",
        "Le parole sono importanti per tutti noi.",
        "Ключ лежит под ковриком у двери.",
    ],
)
def test_ordinary_prose_is_kept(text):
    assert kept(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We left. My PIN is 12. We came back late.", "We left.  We came back late."),
        ("Sam,\nMy PIN is 12. The party is tomorrow.", "Sam,\n The party is tomorrow."),
        ("I forgot my password.\nVelmora had to help.", "\nVelmora had to help."),
        (
            "Hi Sam,\r\nPassword:\r\n\r\nred fox\r\nSee you soon",
            "Hi Sam,\r\n\r\n\r\n\r\nSee you soon",
        ),
        ("Passwords\nBank - Tulip\nLunch - as ever - was late.", "\n\nLunch - as ever - was late."),
        ("my pw is\nred fox\nsee you at the club", "\n\nsee you at the club"),
        ("好。密码是芝麻开门。我们明天下午一起去图书馆。", "好。我们明天下午一起去图书馆。"),
    ],
)
def test_the_text_round_a_secret_is_kept(text, expected):
    assert kept(text) == expected


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("3 March - reset my password at the bank", "4 April - walked to Velmora with the dog"),
        ("Ann: do you need a password for it", "Sam: we walked to Velmora on Sunday"),
        ("I must reset my password, will do it later", "anyway, we walked to Velmora"),
        ("1.\tStaff must keep their passwords safe.", "2.\tVisitors sign in at Velmora."),
    ],
)
def test_prose_that_names_a_password_heads_no_table(first, later):
    assert kept("\n".join([first, *[later] * 20])).count("Velmora") >= 19


@given(st.lists(st.sampled_from(["pin", "pw", "is", "A", " ", "\n", ".", ":", "|", "。", "密码"])))
def test_spans_are_in_order_and_within_the_text(parts):
    text = "".join(parts)
    edges = [edge for span in secret_spans(text) for edge in (span.start, span.stop)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi,\nPassword:\n```\n", True),
        ("I changed the password.", True),
        ("What is the password?", True),
        ("The password is Sunflower.", False),
        ("Password:\nSunflower", False),
        (f"{AWAITED}\n", True),
        (f"{AWAITED}\nred fox\n", False),
        ("", False),
    ],
)
def test_whether_a_secret_is_still_to_come(text, expected):
    assert awaits_secret(text) == expected


def test_an_awaited_secret_takes_one_line():
    assert kept(f"{AWAITED}\nIt is a red fox.\nWe leave at noon.").endswith("\n\nWe leave at noon.")
