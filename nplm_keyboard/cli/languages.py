"""`nplm-keyboard languages`."""

from nplm_keyboard.assistant.engines import model_folders
from nplm_keyboard.cli.common import JsonOption, finish, open_profile, print_json, print_table
from nplm_keyboard.text.language import language_problems, languages_in_use


def languages(as_json: JsonOption = False) -> None:
    """List the languages, and say which are in use."""
    folders = model_folders()
    in_use = languages_in_use(folders, open_profile().settings().languages)
    rows = [
        {"code": one.code, "name": one.name, "in_use": one in in_use, "folder": str(folder)}
        for one, folder in folders.items()
    ]
    if as_json:
        print_json(rows)
    else:
        cells = [(r["code"], r["name"], "yes" if r["in_use"] else "no", r["folder"]) for r in rows]
        print_table(["Code", "Name", "In use", "Folder"], cells)
    finish(language_problems())


COMMANDS = (languages,)
