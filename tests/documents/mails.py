"""Model-written mail, laid out as each client does it: the raw message, and the writer's text."""

import base64
import quopri
from email.header import Header

OWN = "Velmora suits me."
THEIRS = "My doctor is Tarnowick."
KIM = "Kim Berg <kim@example.org>"
WRITER = "Ann Lee <ann@example.org>"


def message(body, kind="text/plain", codec="utf-8", label=None, subject="Re: plans", coding="8bit"):
    data = body if isinstance(body, bytes) else body.encode(codec)
    data = {"base64": base64.encodebytes, "quoted-printable": quopri.encodestring}.get(
        coding, bytes
    )(data)
    subject = subject if subject.isascii() else Header(subject, "utf-8").encode()
    head = (
        f"From: {WRITER}\nTo: {KIM}\nSubject: {subject}\nDate: Mon, 3 Mar 2025 11:00:00 +0000\n"
        f"MIME-Version: 1.0\nContent-Type: {kind}; charset={label or codec}\n"
        f"Content-Transfer-Encoding: {coding}\n\n"
    )
    return head.encode() + data


def html(body):
    return message(f"<html><body>{body}</body></html>", "text/html", coding="quoted-printable")


def multipart(subtype, *parts):
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--\n"
    return message(body, f'multipart/{subtype}; boundary="b"')


def above(quoted, **options):
    return message(f"{OWN}\n\n{quoted}\n\n{THEIRS}\n", **options), OWN


def whole(text):
    return message(text), text.replace("\n\n", "\n")


MAILS = {
    "Gmail, wrapped attribution": (
        message(
            f"{OWN}\n\nThanks,\nAnn\n\nOn Mon, Mar 3, 2025 at 10:12\u202fAM Kimberley Berg-Svensson"
            f" <\nkim@example.org> wrote:\n\n> {THEIRS}\n>\n"
        ),
        f"{OWN}\nThanks,\nAnn",
    ),
    "Gmail, Russian": (
        message(f"{OWN}\n\nпн, 3 мар. 2025\u202fг. в 10:12, {KIM}:\n\n> {THEIRS}", coding="base64"),
        OWN,
    ),
    "Gmail, Japanese": (message(f"{OWN}\n\n2025年3月3日(月) 10:12 {KIM}:\n\n> {THEIRS}"), OWN),
    "Gmail, French": (
        message(
            f"{OWN}\n\nLe lun. 3 mars 2025 à 10:12, Kimberley Berg-Svensson <kim@example.org> a\n"
            f"écrit :\n\n> {THEIRS}"
        ),
        OWN,
    ),
    "Gmail, forward in Greek": above(
        f"---------- Προωθημένο μήνυμα ---------\nΑπό: {KIM}\n"
        "Date: Δευ 3 Μαρ 2025 στις 10:12 π.μ.\n"
        f"Subject: plans\nTo: {WRITER}"
    ),
    "Gmail, HTML with a signature": (
        html(
            f'<div dir="ltr">{OWN}<br clear="all"><div><br></div><span class='
            '"gmail_signature_prefix">-- </span><br>'
            '<div class="gmail_signature">Ann Lee, Acme</div>'
            '</div><br><div class="gmail_quote">'
            '<div class="gmail_attr">On Mon, Mar 3, 2025 at 10:12'
            ' AM Kim Berg &lt;<a href="mailto:kim@example.org">kim@example.org</a>&gt; wrote:<br>'
            f'</div><blockquote class="gmail_quote">{THEIRS}</blockquote></div>'
        ),
        OWN,
    ),
    "Gmail, HTML indented": (
        html(
            '<div>My plan:</div><blockquote style="margin:0 0 0 40px;border:none;padding:0px">'
            f"<div>{OWN}</div></blockquote><div>Ann</div>"
        ),
        f"My plan:\n{OWN}\nAnn",
    ),
    "Outlook, German": above(
        "Von: Berg, Kim\nGesendet: Montag, 3. März 2025 10:12\nAn: Lee, Ann\nBetreff: Pläne",
        subject="AW: Pläne",
        codec="iso-8859-1",
        coding="quoted-printable",
    ),
    "Outlook, Korean": above(
        f"________________________________\n보낸 사람: {KIM}\n"
        "보낸 날짜: 2025년 3월 3일 월요일 오전 "
        f"10:12\n받는 사람: {WRITER}\n제목: 계획",
        codec="cp949",
        label="ks_c_5601-1987",
    ),
    "Outlook, Hebrew": above(
        f"\u200f\u200fמאת: {KIM}\n\u200f\u200fנשלח: יום שני 03 מרץ 2025 10:12\n"
        f"\u200f\u200fאל: {WRITER}\n\u200f\u200fנושא: תוכניות"
    ),
    "Outlook, Finnish with no address": above(
        "Lähettäjä: Kim Berg\nLähetetty: maanantai 3. maaliskuuta 2025 10.12\n"
        "Vastaanottaja: Ann Lee\nAihe: muuta"
    ),
    "Outlook, Turkish forward of a stranger": above(
        "Kimden: Zeynep Kaya\nGönderildi: 3 Mart 2025 Pazartesi 10:12\nKime: Ann Lee\n"
        "Konu: planlar",
        subject="İlt: planlar",
    ),
    "Outlook, wrapped recipients": above(
        "De: Kim Berg [mailto:kim@example.org] \nEnviado el: lunes, 3 de marzo de 2025 10:12\n"
        f"Para: {WRITER}; Bo Ek\n<bo@example.org>; Cy Ng <cy@example.org>\nAsunto: planes"
    ),
    "Outlook, double-spaced with links": (
        message(
            f"Hi Kim,\n\n \n\nSee the map<https://example.org/map>. {OWN}\n\n \n\nKind regards,\n\n"
            "Ann\n\n[cid:image001.png@01DB8C.5A]\n\n \n\n"
            f"From: {KIM} \nSent: 03 March 2025 10:12\nTo: {WRITER}\nSubject: plans\n\n"
            f" \n\n{THEIRS}"
        ),
        f"Hi Kim,\nSee the map. {OWN}\nKind regards,\nAnn",
    ),
    "Outlook on the web, Italian HTML": (
        html(
            f'<div class="elementToProof">{OWN}</div><div id="appendonsend"></div><hr>'
            '<div id="divRplyFwdMsg"><font><b>Da:</b> Kim Berg &lt;kim@example.org&gt;<br>'
            "<b>Inviato:</b> lunedì 3 marzo 2025 10:12<br><b>A:</b> Ann Lee &lt;ann@example.org&gt;"
            f"<br><b>Oggetto:</b> plans</font><div>&nbsp;</div></div><div>{THEIRS}</div>"
        ),
        OWN,
    ),
    "Outlook for Android": above(
        "Get Outlook for Android<https://example.org/get>\n________________________________\n"
        f"From: {KIM}\nSent: Monday, March 3, 2025 10:12:01 AM\nTo: {WRITER}\nSubject: plans"
    ),
    "Outlook for Mac": (
        message(
            f'{OWN}\n\nOn 03/03/2025, 10:12, "Kim Berg" <kim@example.org> wrote:\n\n    {THEIRS}'
        ),
        OWN,
    ),
    "iPhone": (
        message(
            f"{OWN}\n\nVon meinem iPhone gesendet\n\n> Am 03.03.2025 um 10:12 schrieb {KIM}:\n> \n"
            f"> \ufeff{THEIRS}"
        ),
        OWN,
    ),
    "iPhone, HTML": (
        html(
            f'{OWN}<br id="lineBreakAtBeginningOfSignature">'
            '<div dir="ltr">Sent from my iPhone</div>'
            '<div dir="ltr"><br><blockquote type="cite">On 3 Mar 2025, at 10:12, Kim wrote:<br><br>'
            f'</blockquote></div><blockquote type="cite"><div dir="ltr">{THEIRS}</div></blockquote>'
        ),
        OWN,
    ),
    "Apple Mail, French forward": above(
        f"Début du message transféré\xa0:\n\nDe: {KIM}\nObjet: plans\n"
        f"Date: 3 mars 2025 à 10:12:01 UTC+1\nÀ: {WRITER}"
    ),
    "Apple Mail, text around a picture": (
        multipart(
            "mixed",
            "Content-Type: text/plain\n\nHere is the garden.",
            "Content-Type: image/png\nContent-Disposition: inline; filename=a.png\n\nPNG",
            f"Content-Type: text/plain\n\n{OWN}",
            "Content-Type: text/plain\n"
            f"Content-Disposition: attachment; filename=a.txt\n\n{THEIRS}",
        ),
        f"Here is the garden.\n{OWN}",
    ),
    "Thunderbird, flowed and inline": (
        message(
            f"Am 03.03.25 um 10:12 schrieb Kim Berg:\n> {THEIRS} \n> Which town?\n\nVelmora \n"
            "suits me.\n\n> And when?\n\nAt noon.\n\n-- \nAnn Lee\nAcme Ltd\n",
            "text/plain; format=flowed",
        ),
        f"{OWN}\nAt noon.",
    ),
    "Thunderbird, Czech forward": above(
        "-------- Přeposlaná zpráva --------\nPředmět: \tplans\n"
        f"Datum: \tMon, 3 Mar 2025 10:12:01 +0100\nOd: \t{KIM}\nKomu: \t{WRITER}",
        subject="Fwd: plans",
    ),
    "Thunderbird, forward as attachment": (
        multipart(
            "mixed",
            f"Content-Type: text/plain\n\n{OWN}",
            f"Content-Type: message/rfc822\n\nFrom: {KIM}\nSubject: plans\n\n{THEIRS}",
        ),
        OWN,
    ),
    "Yahoo": (
        message(
            f" {OWN}\n    On Monday, 3 March 2025 at 10:12:01 GMT, {KIM} wrote:  \n \n {THEIRS}  "
        ),
        OWN,
    ),
    "Samsung, all on one line": (
        message(
            f"{OWN}Sent from my Galaxy\n-------- Original message --------From: {KIM} Date: "
            f"03/03/2025  10:12  (GMT+00:00) To: {WRITER} Subject: plans {THEIRS}",
            coding="base64",
        ),
        OWN,
    ),
    "Proton Mail": (
        message(
            f"{OWN}\n\nSent with Proton Mail secure email.\n\n------- Original Message -------\n"
            f"On Monday, March 3rd, 2025 at 10:12 AM, {KIM} wrote:\n\n\n> {THEIRS}\n\nSo does noon."
        ),
        f"{OWN}\nSo does noon.",
    ),
    "GMX": above(
        'Gesendet: Montag, 03. März 2025 um 10:12 Uhr\nVon: "Kim Berg" <kim@example.org>\n'
        "An: ann@example.org\nBetreff: plans"
    ),
    "QQ Mail": above(
        "------------------&nbsp;原始邮件&nbsp;------------------\n"
        '发件人:&nbsp;"王伟"<kim@example.org&gt;;\n发送时间:&nbsp;2025年3月3日(星期一) 上午10:12',
        codec="gb18030",
        coding="base64",
    ),
    "NetEase, a table": above(
        "---- Replied Message ----\n| From | 王伟<kim@example.org> |\n"
        "| Date | 03/03/2025 10:12 |\n| To | ann@example.org |\n| Subject | plans |"
    ),
    "Mail.ru": (
        message(f"{OWN}\n \n>Понедельник, 3 марта 2025, 10:12 +03:00 от {KIM}:\n> \n>{THEIRS}"),
        OWN,
    ),
    "Lotus Notes": above(
        "Kim Berg/Acme@Acme\n03/03/2025 10:12 AM\n\n\tTo:\tAnn Lee/Acme@Acme\n\tcc:\t\n"
        "\tSubject:\tplans"
    ),
    "GroupWise": above(f">>> {KIM} 3/3/2025 10:12 AM >>>"),
    "Mutt, signed": (
        multipart(
            "signed",
            f"Content-Type: text/plain\n\n* {KIM} [2025-03-03 10:12]:\n> {THEIRS}\n\n{OWN}",
            "Content-Type: application/pgp-signature\n\nabcdef",
        ),
        OWN,
    ),
    "A legal notice": (
        message(
            f"{OWN}\n\nBest wishes\nAnn\n\n"
            "This e-mail and any attachments are confidential. If you "
            "are not the\nintended recipient, please tell the sender at once and delete it."
        ),
        f"{OWN}\nBest wishes\nAnn",
    ),
    "An invitation": whole(
        "Hi Kim,\n\nWhat: plans\nWhen: 3 March 2025, 19:30\nWhere: Velmora Hall\n"
        "RSVP: ann@example.org\n\nBring a friend.\n\nAnn"
    ),
    "Minutes": whole(
        "Here are my notes.\n\nDate: 3 March 2025 10:00\nChair: Kim Berg\nMinutes: Ann Lee\n\n"
        "--- Item 1 ---\nWe chose Velmora.\n\n__________\nAction: book the hall"
    ),
    "Contact details": whole(
        "Please add my sister.\n\nName: Bo Ek\nE-mail: bo@example.org\nBorn: 3 March 1980\n\n"
        f"{OWN}\n\nCheers,\nAnn"
    ),
    "Lines that end in a colon": whole(
        "On 3 March 2025 at 10:12 the train leaves from here:\nVelmora Central\n\n"
        "This is what I wrote:\nkeep the tickets safe.\n\nSent from the heart,\nAnn"
    ),
    "A draft for someone else": whole(
        "Could you send this?\n\nTo: the committee\nSubject: the hall\n\n"
        "We would like Velmora Hall."
        "\n\n--\n\nThat is all I need for now.\nThank you!"
    ),
}
