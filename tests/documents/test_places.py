import pytest

from nplm_keyboard.documents.importers.prose import read_prose
from nplm_keyboard.documents.places import SourceMap
from nplm_keyboard.text.casing import INVISIBLE
from tests.helpers import write


@pytest.mark.parametrize("name", ["a.md", "a.html"])
@pytest.mark.parametrize("unseen", [*INVISIBLE, "&shy;", "&#8203;", "&#x200E;"], ids=ascii)
def test_a_word_with_something_invisible_in_it_is_placed(tmp_path, name, unseen):
    source = f"Go on. It {unseen} is {unseen}nese{unseen}sery{unseen} to go."
    (prose,) = read_prose(write(tmp_path / name, source))
    start, end = SourceMap(prose, source).span(prose.index("nesesery"), prose.index(" to go"))
    assert source[start:end] == f"nese{unseen}sery"
