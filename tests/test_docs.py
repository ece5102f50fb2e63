import re
from pathlib import Path

import msgspec

from nplm_keyboard.profile.settings import Settings
from nplm_keyboard.training.recipe import Recipe
from tests.helpers import run

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_python_example_prints_what_it_says(capsys):
    code = re.search(r"```python\n(.*?)```", read("docs/scripting.md"), re.DOTALL)[1]
    exec(code, {})
    assert capsys.readouterr().out.split() == re.findall(r"# (\w+)", code)


def test_the_readmes_command_prints_what_it_says():
    pattern = r'\$ nplm-keyboard suggest "(.*)" -k (\d)\n(.*?)```'
    text, k, output = re.search(pattern, read("README.md"), re.DOTALL).groups()
    assert run("suggest", text, "-k", k).stdout == output


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in (p for where in ("*.md", "docs/*.md", "models/**/*.md") for p in ROOT.glob(where)):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []


def test_every_recipe_key_is_documented():
    manual, recipe = read("docs/training.md"), msgspec.to_builtins(Recipe())
    names = [n for key, value in recipe.items() for n in (value if type(value) is dict else [key])]
    assert [name for name in names if f"{name}`" not in manual] == []


def test_every_setting_is_documented():
    manual = read("docs/editor.md")
    assert [f.name for f in msgspec.structs.fields(Settings) if f"`{f.name}`" not in manual] == []
