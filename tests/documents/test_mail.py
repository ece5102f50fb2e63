import pytest

from nplm_keyboard.documents.importers.corpus import import_corpus
from nplm_keyboard.documents.importers.report import SeveralSendersError
from tests.documents.importing import Sources, imported, prose_of
from tests.documents.mails import KIM, MAILS, OWN, THEIRS, html, message

ANN = "ann@example.org"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.eml"


def bare(body, sender=ANN, headers=""):
    """With no name, recipient or subject that could give a quoted header away."""
    return f"From: {sender}\n{headers}Content-Type: text/plain; charset=utf-8\n\n{body}\n"


def mailbox(*messages):
    return "\n".join(f"From x Mon Apr 2 10:00:00 2012\n{text}" for text in messages)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("client", MAILS)
def test_mail_as_clients_write_it(path, client, line_end):
    raw, own = MAILS[client]
    assert prose_of(path, raw.replace(b"\n", line_end)) == own


@pytest.mark.parametrize(
    "introduction",
    [
        f"De\xa0: {KIM}\nEnvoyé\xa0: lundi 3 mars 2025 10:12\nÀ\xa0: Ann <{ANN}>\nObjet\xa0: plans",
        "发件人：王伟 <kim@example.org>\n发送时间：2025年3月3日 10:12\n"
        f"收件人：<{ANN}>\n主题：计划",
        f"Från: {KIM}\nSkickat: den 3 mars 2025 10:12\nTill: Ann <{ANN}>\nÄmne: plans",
        f"Od: {KIM}\nWysłano: poniedziałek, 3 marca 2025 10:12\nDo: Ann\nTemat: plany",
        "Od: Kim Berg\nWysłano: poniedziałek, 3 marca 2025 10:12\nDo: Ann\nTemat: plany",
        f"От: {KIM}\nОтправлено: 3 марта 2025 г. 10:12\nКому: Ann\nТема: планы",
        f"差出人: {KIM}\n送信日時: 2025年3月3日 10:12\n宛先: Ann\n件名: 予定",
        f"*Van:* {KIM}\n*Verzonden:* maandag 3 maart 2025 10:12\n*Aan:* Ann\n*Onderwerp:* plan",
        f"Fra: {KIM}\n\nSendt: 3. marts 2025 10:12\n\nTil: Ann\n\nEmne: planer",
        "From: Bo\nSent: Monday\nTo: Ann\nSubject: Hi",
        f"---- On Mon, 03 Mar 2025 10:12:01 +0000 {KIM} wrote ----",
        "在 2025年3月3日 10:12，王伟 <kim@example.org> 写道：",
        "在 2025-03-03 10:12:01，王伟 写道：",
        "在 3月3日，王伟 写道：",
        f"{KIM} şunları söyledi (3 Mar 2025 10:12):",
        "On Monday, Kim Berg wrote:",
        "On Mon, 3 Mar 2025, kim@example.org wrote:",
        "Kim Berg wrote:",
        "---- 回复的原邮件 ----",
        "-----Original Message-----\nFrom: Bo\nSent: Monday\nTo: Ann",
        f"-------- Original message --------From: {KIM} Date: 03/03/2025 10:12",
        "---------- Forwarded message ---------\nFrom: Bo\nDate: Monday",
        "----- Forwarded by Ann Lee/Acme on 03/03/2025\n10:12 AM -----",
        f"-------- Alkuperäinen viesti --------Lähettäjä: {KIM} Päivämäärä: 3.3.2025 10.12",
        "Begin forwarded message:",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"], ids=["close", "apart"])
def test_what_follows_an_introduction_is_left_out(path, introduction, gap):
    assert prose_of(path, bare(f"{OWN}{gap}{introduction}{gap}{THEIRS}")) == OWN


@pytest.mark.parametrize(
    "text",
    [
        "Please bring these:\n- two blankets\n- the big kettle",
        "On the back of the card my aunt wrote:\nkeep this safe.",
        "On 3 March 2025 my aunt wrote:\nkeep this safe.",
        "On 3 March 2025 at 10:12 I wrote:\nplease reply.",
        "Thanks, that is very helpful. I shall go.",
        "Best regards,\nAnn\nP.S. One more thing.",
        "From: Leeds\nTo: York\nDate: 3 March 2025 10:12\nSeat: 12A",
        "From: Leeds\nDeparts: 3 March 2025 10:12\nTo: York\nArrives: 3 March 2025 10:40",
        "Event: Concert\nWhen: 3 March 2025 19:30\nWhere: the hall\nBring: snacks",
        f"Write to {KIM} before 3 March 2025 about these:\ntents and food",
        "---- Day 2 ----\nWe walked.",
        "Thanks for the lovely present that you sent me\nAnn",
        "Sent from my sickbed, on an iPhone",
        "From now on we walk.\nNote: it is far.",
    ],
)
def test_the_writers_own_lines_stay(path, text):
    assert prose_of(path, bare(f"Hi Sam,\n\n{text}\n\n{OWN}")) == f"Hi Sam,\n{text}\n{OWN}"


@pytest.mark.parametrize(
    "introduction",
    [
        "Sent from Yahoo Mail on Android \n \n"
        "  On Mon, Mar 3, 2025 at 10:12 AM, Kim Berg<kim@example.org> wrote:   ",
        "在 2025年3月3日 10:12，王伟<kim@example.org> 写道：",
        "在 2025-03-03 10:12:01，王伟 写道：",
        f"Le lun. 3 mars 2025 à 10:12, {KIM} a écrit\xa0:",
        "Am 03.03.2025 um 10:12 schrieb Bo Ek: ",
        f"Op 3 mrt. 2025 om 10:12 heeft {KIM} het volgende geschreven: ",
        f"пн, 3 мар. 2025 г. в 10:12, {KIM}: ",
        f"On Mon, Mar 3, 2025 at 10:12 AM, {KIM}\nwrote: ",
        "On Mon, Mar 3, 2025 at 10:12 AM, Kimberley Berg <\nkim@example.org> wrote: ",
    ],
)
@pytest.mark.parametrize("rest", ["Hi!", "Hi! " * 200, "Two things:", "Hi!\n> Older."])
def test_a_quotation_may_start_on_the_line_of_its_introduction(path, introduction, rest):
    assert prose_of(path, message(f"{OWN}\n\n{introduction}{rest}\n{THEIRS}")) == OWN


def test_an_introduction_far_into_a_line(path):
    body = f"{OWN} " * 50 + f"On 3 Mar 2025 10:12, {KIM} wrote: {THEIRS}"
    prose = prose_of(path, message(body))
    assert prose.startswith(OWN)
    assert "Tarnowick" not in prose


@pytest.mark.parametrize(
    "text",
    [
        "Dad wrote: come home.",
        "In 1998, Grandma wrote: keep this safe.",
        "On 3 March 2025 at 10:12 I wrote: please reply.",
        "We meet on 3 March 2025 at 10:12. He writes well. Note: it is far.",
        f"We meet on 3 March 2025 at 10:30 with {KIM}. Agenda: budget.",
        'On 3 March 2025 at 10:12 you wrote: "it is fine". It is not.',
        "The landlord replied on 3 March 2025 at 10:12 and wrote: it is fine.",
        'Last week Kim Berg wrote: "we should go early". I agree.',
        "Your colleague (kim@example.org) wrote: it is fine. It is not.",
        f"Ask {KIM} about these: tents and food.",
    ],
)
def test_a_colon_inside_the_writers_line_ends_nothing(path, text):
    assert prose_of(path, message(f"{text}\n\n{OWN}")) == f"{text}\n{OWN}"


@pytest.mark.parametrize(
    "introduction",
    [
        "Kim Berg wrote:",
        "Kim wrote:",
        "Bo wrote:",
        "Li Wei wrote:",
        "Dr. Lind wrote:",
        "王伟 写道：",
        "Kim Berg, 3 March 2025 10:12:",
        f"Von: Kim Berg\nGesendet: Montag, 3. März 2025 10:12\nAn: Ann <{ANN}>",
        "On 3 March 2025, Bo wrote:",
        "On Monday at 10:12, Bo wrote:",
        "Bo <bo@example.org> wrote:",
        f"Von: {KIM}\nDatum: 3. März 2025 10:12\nAn: {ANN}",
        f"From: Kim Berg\nDate: 3 March 2025 10:12\nTo: {ANN}",
    ],
)
def test_mail_pasted_into_a_new_message_is_left_out(path, introduction):
    assert prose_of(path, message(f"{OWN}\n\n{introduction}\n\n{THEIRS}", subject="plans")) == OWN


@pytest.mark.parametrize(
    "body",
    [
        f"On Mon, 2 Apr 2012, {KIM} wrote: > Hi!\n> {THEIRS}\n\n{OWN}",
        f"On Mon, 2 Apr 2012, {KIM} wrote:\n> {THEIRS}\n\n{OWN}",
        f"> {THEIRS}\n{OWN}\n-- \nAnn Lee\nChief of Staff",
        f"{OWN}\n--\nAnn Lee\nChief of Staff",
        f"{OWN}\n\nSent from my iPhone",
        f"{OWN}\n-----BEGIN PGP SIGNATURE-----\n\nabc\n-----END PGP SIGNATURE-----",
    ],
)
def test_quotations_and_signatures_go(path, body):
    assert prose_of(path, bare(body)) == OWN


def test_a_reply_inside_gmails_quote(path):
    body = (
        '<div class="gmail_quote"><div>On Mon, Mar 3, 2025 at 10:12 AM Kim wrote:</div><blockquote>'
        f"{THEIRS}</blockquote><div>{OWN}</div><blockquote>When?</blockquote>At noon.</div>"
    )
    assert prose_of(path, html(body)) == f"{OWN}\nAt noon."


def test_gmails_quote_with_no_reply_inside(path):
    assert prose_of(path, html(f'{OWN}<div class="gmail_quote">{THEIRS}</div>')) == OWN


def test_flowed_text_that_breaks_inside_a_word(path):
    raw = message("Vel \nmora suits  \nme.\n From Ann", "text/plain; format=Flowed; delsp=yes")
    assert prose_of(path, raw) == f"{OWN}\nFrom Ann"


def test_wrapped_lines_are_joined_and_a_long_message_is_whole(path):
    wrapped = "We have thought about it for a long time, and in the end we chose\nVelmora.\n"
    body = wrapped * 1500 + "\n" * 9000 + "On Monday, Bo wrote:\n" + "> theirs\n" * 9000
    assert prose_of(path, bare(body)).splitlines() == [" ".join(wrapped.split())] * 1500


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "朱镕基的信。"),
        ("x-gbk", "gb18030", "谢谢你 €𠮷。"),
        ("iso-8859-1", "cp1252", "It’s a café."),
        ("unknown-8bit", "cp1251", "Дорогая Мария, спасибо за письмо."),
        ("us-ascii", "utf-8", "It’s a café."),
        ("windows-874", "cp874", "ขอบคุณสำหรับจดหมาย"),
        ("iso-2022-jp", "iso2022_jp", "お手紙ありがとう。"),
        ("shift_jis", "cp932", "①髙橋さんへ。"),
    ],
)
def test_labels_are_read_as_browsers_read_them(path, label, codec, text):
    assert prose_of(path, message(text, codec=codec, label=label)) == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize("name", ["Sent.MBOX", "Sent.mbox/mbox", "Mail/Sent", "Sent 2024.old"])
def test_a_mailbox_gives_a_document_a_message_in_date_order(tmp_path, name, line_end):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    later = bare("Later.", headers="Date: 3 Mar 2025 09:00 -0500\nMessage-ID: <1@x>\n")
    earlier = bare(">From my window.\n\nFrom here too.", headers="Date: 3 Mar 2025 10:00 +0000\n")
    deleted = bare("Deleted.", headers="X-Mozilla-Status: 0009\n")
    (tmp_path / name).write_text(mailbox(later, earlier, deleted, later), newline=line_end)
    sources, _ = imported(tmp_path)
    assert list(sources.values()) == [["From my window.\nFrom here too.", "Later."]]


def test_single_messages_are_taken_in_date_order(tmp_path):
    def dated(day):
        return bare("Mine.", headers=f"Date: {day} Mar 2025 09:00 +0000\n").encode()

    (tmp_path / "cur").mkdir()
    (tmp_path / "a.eml").write_bytes(dated(3))
    (tmp_path / "b.emlx").write_bytes(b"%d\n%s<plist>Apple</plist>" % (len(dated(2)), dated(2)))
    (tmp_path / "cur" / "1741000000.1.host").write_bytes(dated(1))
    sources, _ = imported(tmp_path)
    assert [name for name, _ in sources] == ["1741000000.1.host", "b.emlx", "a.eml"]
    assert list(sources.values()) == [["Mine."]] * 3


def test_only_the_writers_own_mail_is_learned(tmp_path):
    messages = [bare("Mine.", "Lee, Ann <Ann@example.org>"), bare("Theirs.", KIM)]
    (tmp_path / "a.mbox").write_text(mailbox(*messages))
    (tmp_path / "b.eml").write_text(messages[1])
    with pytest.raises(SeveralSendersError, match=r"--from: kim@example.org \(2\), ann@"):
        imported(tmp_path)
    sources, report = imported(tmp_path, senders=["Me <ANN@example.org>"])
    assert sources == {("a.mbox", ANN): ["Mine."]}
    assert f"no mail from {ANN}" in report.skipped[0]


def test_each_sender_is_a_source_of_its_own(tmp_path):
    (tmp_path / "a.mbox").write_text(mailbox(bare("Mine."), bare("Also mine.", KIM)))
    sources = Sources()
    for sender in (ANN, KIM):
        import_corpus([tmp_path], sources, [sender])
    assert list(sources.values()) == [["Mine."], ["Also mine."]]


def test_the_sender_who_was_taken_for_the_writer_is_named(path):
    path.write_text(bare(THEIRS, KIM))
    _, report = imported(path)
    assert "Mail from kim@example.org was taken as yours" in report.summary
    assert report.learned_lines == [f"{path}: 4 new words, from kim@example.org"]


def hop(protocol, recipient):
    return f"Received: from a by b with {protocol} id 1\n\tfor <{recipient}>; 3 Mar 2025 10:12\n"


@pytest.mark.parametrize(
    "headers",
    [
        hop("ESMTPSA", "kim@example.org"),
        hop("ESMTP", "kim@example.org"),
        hop("ESMTPSA", "kim@example.org") + hop("HTTP", "kim@example.org"),
        hop("LMTP", ANN) + hop("ESMTP", "kim@example.org") + hop("ESMTPSA", "kim@example.org"),
        f"Envelope-To: kim@example.org,\n {ANN}\n",
    ],
)
def test_a_sent_copy_may_have_passed_a_server(path, headers):
    assert prose_of(path, bare(OWN, headers=headers)) == OWN


@pytest.mark.parametrize(
    "headers",
    [
        f"Delivered-To: {ANN}\n",
        f"Envelope-To: {ANN}\n{hop('ESMTP', ANN)}",
        f"X-Envelope-To: <{ANN}>\n",
        f"Original-Recipient: rfc822;{ANN}\n",
        hop("LMTP", ANN),
        hop("ESMTPS", ANN) + hop("ESMTPSA", ANN),
        f"Received-SPF: Pass\nTo: {ANN}\n",
    ],
)
def test_mail_that_was_delivered_to_someone_else_needs_the_writers_word(path, headers):
    path.write_text(bare(THEIRS, KIM, headers))
    with pytest.raises(SeveralSendersError, match=r"received from kim@example\.org"):
        imported(path)
    assert imported(path, senders=[KIM])[0]
