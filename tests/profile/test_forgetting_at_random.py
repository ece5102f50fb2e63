"""Seeded mixes of names, against a model in which a named phrase goes and all else stays."""

import random
from types import SimpleNamespace

import pytest

from nplm_keyboard.profile.profile import Profile
from tests.helpers import stored_bytes
from tests.profile.probes import texts

KNOWN = {"anna", "smith", "your", "well", "known", "иван", "петров"}
FORMS = {
    "Velmora": ["Velmora", "Velmora's", "d’Velmora", "VELMORA"],
    "Smith-Jonezz": ["Smith-Jonezz", "Smith-Jonezz's"],
    "Anna Quenbyth": ["Anna Quenbyth"],
    "well-known": ["well-known"],
    "your's": ["your's"],
    "Иван Петров": ["Иван Петров", "Ивану Петрову"],
    "魏岚珂": ["魏岚珂"],
    "约翰·史密斯": ["约翰·史密斯"],
}
FRAMES = [
    "Known friends like {} boat and your {} as well.",
    "Smith parle souvent avec {} et {}.",
    "Иван сказал {} про {} вчера.",
    "我昨天和{}去了{}的家。",
]


def document(chance, named):
    """Its sentences as they are written, and as they should be stored."""
    written, stored = [], []
    for frame in chance.choices(FRAMES, k=12):
        names = chance.choices([*FORMS], k=2)
        forms = [chance.choice(FORMS[name]) for name in names]
        left = ("□" if name in named else form for name, form in zip(names, forms, strict=True))
        written.append(frame.format(*forms))
        stored.append(frame.format(*left))
    return written, stored


@pytest.mark.parametrize("seed", range(8))
def test_only_what_is_named_goes_in_any_order(tmp_path, notices, seed):
    chance = random.Random(seed)
    named = chance.sample([*FORMS], 4)
    written, stored = document(chance, named)
    steps = [None, None, *named]
    chance.shuffle(steps)
    profile, copy = (Profile(tmp_path / name, notices.append) for name in ("own", "copy"))

    for name in steps:
        if name:
            profile.forget(name, KNOWN)
        else:
            profile.texts.give(" ".join(written))
    profile.export(tmp_path / "export")
    for _ in range(2):
        copy.import_from(tmp_path / "export")
    assert texts(SimpleNamespace(profile=profile)) == texts(SimpleNamespace(profile=copy)) == stored
    assert not [name for name in named if name.lower().encode() in stored_bytes(tmp_path)]
