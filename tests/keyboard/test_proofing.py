import pytest

from nplm_keyboard.keyboard.proofing import Proofing

PLAIN = "We walked to the shop and came home again.\n" * 30
SLIP = "It is nesesery to go.\n"


@pytest.mark.parametrize(
    ("opening", "closing", "found"),
    [
        ("```ls``` lists files.", "", 2),
        ("```\nls```", "", 2),
        ("```", "```", 1),
        ("~~~python", "~~~", 1),
        ("````\n```", "````", 1),
    ],
)
def test_an_excerpt_starts_in_code_only_after_a_real_fence(start, opening, closing, found):
    writer, earlier = start(), f"{opening}\n{PLAIN}"
    text = f"{earlier}{SLIP}{closing}\n{SLIP}"
    visible = range(len(earlier), len(text))
    writer.configure(underline_errors=True)
    proofing = Proofing(writer.jobs, lambda start, end: text[start:end], lambda: visible)
    proofing.look_again()
    writer.clock.advance(1)
    writer.wait(lambda: proofing.findings)
    assert [text[one.start : one.end] for one in proofing.findings] == ["nesesery"] * found
