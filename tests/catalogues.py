"""`python -m tests.catalogues [LOCALE…]` brings the catalogues up to date, and starts new ones."""

import sys
from functools import cache
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

import nplm_keyboard
from nplm_keyboard.system.translation import CATALOGUES

_CALLS = {"gettext": None, "tr": None, "tr_count": (2, 3)}


@cache
def source_messages():
    template = Catalog()
    for _, _, message, _, _ in extract.extract_from_dir(
        Path(nplm_keyboard.__file__).parent, keywords=_CALLS
    ):
        template.add(message)
    return template


def read_catalogue(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def write_catalogue(catalogue, path):
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True)
    with path.with_suffix(".mo").open("wb") as file:
        mofile.write_mo(file, catalogue)


def new_catalogue(locale):
    comment = "# Model-translated. After a change, run: make translations"
    unknown = dict.fromkeys(
        ["version", "msgid_bugs_address", "last_translator", "language_team"], "none"
    )
    return Catalog(locale, header_comment=comment, project="nplm-keyboard", fuzzy=False, **unknown)


def main(new_locales):
    template = source_messages()
    for path in {*CATALOGUES.glob("*.po"), *(CATALOGUES / f"{name}.po" for name in new_locales)}:
        catalogue = read_catalogue(path) if path.exists() else new_catalogue(path.stem)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        write_catalogue(catalogue, path)


if __name__ == "__main__":
    main(sys.argv[1:])
