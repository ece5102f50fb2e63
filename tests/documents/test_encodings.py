import pytest

from nplm_keyboard.documents.document import open_document, save_document
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import ENCODINGS
from tests.documents.importing import imported

# Model-written.
SAMPLES = [
    ("utf-8", "Grüße aus Köln, 你好 and 🎉 to all."),
    ("utf-16-le", "We leave on Friday, and hope to see you there."),
    ("utf-16-be", "Nous partons vendredi, et espérons vous y voir."),
    ("cp1252", "Chère Hélène, merci pour ta lettre et à bientôt."),
    ("cp1252", "Mañana iré a la estación con mi tía."),
    ("cp1252", "Não posso ir à reunião de amanhã, mas já avisei o João."),
    ("mac-roman", "Viele Grüße aus München, wir hören bald voneinander."),
    ("mac-roman", "It’s a “fine” day – shall we meet at the café?"),
    ("cp1250", "Děkuji za váš dopis, příští týden přijedu na návštěvu."),
    ("cp1250", "Dziękuję za wiadomość, odpiszę w środę wieczorem."),
    ("iso8859-2", "Proszę przynieść książkę, którą ci pożyczyłam."),
    ("iso8859-2", "Köszönöm a levelét, jövő hétfőn válaszolok rá."),
    ("cp1251", "Завтра мы поедем к бабушке на дачу."),
    ("cp1251", "Дякую за листа, відповім у п'ятницю."),
    ("koi8-r", "Пожалуйста, позвоните мне после обеда."),
    ("cp1253", "Ευχαριστώ για το γράμμα σου, θα τα πούμε αύριο."),
    ("cp1254", "Mektubun için teşekkür ederim, yarın görüşürüz."),
    ("cp1255", "תודה על המכתב, נתראה מחר בבוקר."),
    ("cp1256", "شكرا على رسالتك، سأتصل بك غدا."),
    ("gb18030", "谢谢你的来信，我们明天上午见。"),
    ("big5hkscs", "謝謝你的來信，我們明天上午見。"),
    ("cp932", "お手紙ありがとうございます。明日会いましょう。"),
    ("cp949", "편지 고맙습니다. 내일 아침에 만나요."),
    ("cp1251", "Дорогая Мария, спасибо за письмо."),
    ("koi8-r", "Дорогая Мария, спасибо за письмо."),
]


@pytest.mark.parametrize(("codec", "text"), SAMPLES)
def test_a_line_is_read_and_outlives_a_save(tmp_path, codec, text):
    path = tmp_path / "a.txt"
    path.write_bytes(text.encode(codec))
    document = open_document(path)
    assert document.text == text
    save_document(path, f"{text}\n{text}", document.encoding)
    assert path.read_bytes() == f"{text}\n{text}".encode(codec)


def test_every_encoding_has_a_sample():
    assert {codec for codec, _ in SAMPLES} == set(ENCODINGS)


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xff"])
@pytest.mark.parametrize("text", sorted({text for _, text in SAMPLES if not text.isascii()}))
def test_a_stray_byte_in_utf8_is_named(tmp_path, text, stray):
    path = tmp_path / "a.txt"
    path.write_bytes(f"{text}\n{text}\nand ".encode() + stray + b" so on")
    with pytest.raises(DocumentError, match="in line 3, is not valid UTF-8"):
        open_document(path)
    sources, report = imported(path)
    assert not sources
    assert "in line 3" in report.skipped[0]


def test_a_pair_of_bytes_that_is_utf8_by_chance_proves_nothing(tmp_path):
    text = "Er sagte nur „Spaß“ und ging dann nach Hause."
    (tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    assert open_document(tmp_path / "a.txt").text == text


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("gb18030", "你为什么学英文？"),
        ("gb18030", "不要泄露"),
        ("cp949", "치킨 확인 처치 회의는 홍길동"),
    ],
)
def test_a_few_words_that_are_mostly_utf8_by_chance_are_read(tmp_path, codec, text):
    (tmp_path / "a.txt").write_bytes(text.encode(codec))
    assert open_document(tmp_path / "a.txt").text == text


def test_a_cut_character_in_unspaced_utf8_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("谢谢你的来信，我们明天上午见。".encode()[:-1])
    with pytest.raises(DocumentError, match="not valid UTF-8"):
        open_document(tmp_path / "a.txt")
