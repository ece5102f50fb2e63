import subprocess
import sys

import pytest

from nplm_keyboard.keyboard import Ability, Host
from tests.keyboard.driver import EVERYTHING
from tests.keyboard.table import ROWS

MAIL = Host("mail", several_lines=True)
FIELDS = {
    "own": (None, EVERYTHING),
    "able": (MAIL, EVERYTHING & ~Ability.UNDOES),
    "unable": (MAIL, Ability(0)),
}


@pytest.mark.parametrize(
    ("kind", "row"),
    [
        (kind, row)
        for kind, (host, abilities) in FIELDS.items()
        for row in ROWS
        if row.suits(abilities, editor=host is None)
    ],
    ids=str,
)
def test_on_a_plain_string(start, open_assistant, home, kind, row):
    writer = start(*FIELDS[kind])
    writer.configure(learning_programs=("mail",))
    row.run(writer, open_assistant, home)


def test_the_keyboard_and_its_table_need_no_qt():
    code = (
        "import sys, tests.keyboard.table, tests.keyboard.driver; print('PySide6' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
