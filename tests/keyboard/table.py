"""Keys in and text out. Every front end that takes keys runs these rows."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from nplm_keyboard.keyboard import Ability
from tests.helpers import stored_bytes, words, write

READS, BEHIND = Ability.READS_CONTEXT, Ability.DELETES_BEHIND
INSIDE = READS | BEHIND | Ability.DELETES_AHEAD | Ability.MOVES_CARET


@dataclass(frozen=True)
class Row:
    """A step is text to type, or a call of the driver such as `pick("word")`."""

    name: str
    steps: tuple
    text: str | None = None  # what the field then holds
    needs: Ability = field(default=Ability(0))
    editor_only: bool = False  # other programs keep the keys, or learn less
    uses: tuple[str, ...] = ()  # parts of a driver that not all have
    settings: dict = field(default_factory=dict)
    prepare: object = None  # is given an assistant, before any key
    learned: object = None  # checks a new assistant and the profile's bytes, after leaving

    def __str__(self):
        return self.name

    def suits(self, abilities, *, editor=False, has=None):
        """`has` names the optional parts that the driver has; None for all."""
        equipped = has is None or set(self.uses) <= set(has)
        return self.needs in abilities and equipped and (editor or not self.editor_only)

    def run(self, driver, open_assistant=None, home=None):
        """In another program, the field has several lines, and learning is allowed in it."""
        if settings := self.settings | ({"learning": "on"} if self.learned else {}):
            driver.configure(**settings)
        if self.prepare:
            with open_assistant() as assistant:
                self.prepare(assistant)
        for step in self.steps:
            driver.type(step) if isinstance(step, str) else step(driver)
        if self.text is not None:
            driver.look()
            assert driver.text == self.text
        if self.learned:
            driver.leave()
            with open_assistant() as assistant:
                self.learned(assistant, stored_bytes(home / "profile"))


def put(text):
    return lambda driver: driver.put(text)


def pick(word):
    return lambda driver: driver.accept(word)


def press(*chords):
    return lambda driver: [driver.press(chord) for chord in chords]


def hold(chord):
    def step(driver):
        for repeat in (False, True, True, True):
            driver.look()
            driver.press(chord, repeat)

    return step


def paste(text):
    return lambda driver: driver.paste(text)


def look(driver):
    assert driver.look()


def no_list(driver):
    assert driver.look() == []


def lists(word):
    def step(driver):
        assert word in driver.look()

    return step


def lacks(word):
    def step(driver):
        listed = driver.look()
        assert len(listed) == 5
        assert word not in map(str.lower, listed)

    return step


def row(name, *steps, text=None, **rest):
    return Row(name, steps, text, **rest)


def after_window(keys, result):
    steps = "Open the windo", pick("window"), keys
    return row(f"a pick, then {keys!r}", *steps, text=f"Open the window{result}‸")


def _stall(driver):
    driver.predictor_runs.clear()


def _go_on(driver):
    driver.predictor_runs.set()


def _shows(text):
    def step(driver):
        assert driver.text == text

    return step


def _fast_keys(driver):
    _stall(driver)
    driver.type("so many words go by " * 10)
    assert driver.text == "so many words go by " * 10 + "‸"
    _go_on(driver)


ACCEPTING = [
    row("a pick gets a space", "see you tom", pick("tomorrow"), text="see you tomorrow ‸"),
    row("Tab takes the first", "see you tom", look, "\t", text="see you tomorrow ‸"),
    row("a correction", "I recie", pick("receive"), text="I receive ‸"),
    row("nothing is replaced unasked", "Did you recieve", look, " it", text="Did you recieve it‸"),
    row("a name gets its capital", "We flew to lond", pick("London"), text="We flew to London ‸"),
    *(after_window(mark, mark) for mark in ".,!?;:)]"),
    after_window(" :", " :"),
    after_window(" x", " x"),
    after_window("(", " ("),
    after_window("\n", "\n"),
    *(after_window(face, f" {face}") for face in (":)", ";-)ok", ":D", ":P.", ":'(", ":))\n")),
    *(after_window(keys, keys) for keys in (": so", ":\n", ":Do", ":(a)", "://", ":-5", ";x")),
    row(
        "a pick after a colon that took the space",
        *("Open the windo", pick("window"), ":", pick("the")),
        text="Open the window: the ‸",
    ),
    row(
        "a pick after a letter that might have been a face",
        *("Open the windo", pick("window"), ":P", pick("Please")),
        text="Open the window:Please ‸",
    ),
    row(
        "a moved caret keeps the space",
        *("Open the windo", pick("window"), press("Left", "Right"), ":"),
        text="Open the window :‸",
    ),
    *(
        row(
            f"inside a word, after {start!r}",
            *(put(f"{start}a yel‸ow kite"), pick("yellow")),
            text=f"{start}a yellow ‸kite",
            editor_only=True,
        )
        for start in ("", "🎉 👩‍👩‍👧 ")
    ),
    row(
        "typing inside a word",
        *(put("🎉 a ye‸ow kite"), "l", pick("yellow"), ","),
        text="🎉 a yellow,‸ kite",
        needs=INSIDE,
    ),
    row(
        "a word typed in front of another",
        *(put("a ‸kite"), "yel", pick("yellow")),
        text="a yellow ‸kite",
    ),
    *(
        row(
            f"a second pick in front of a word, {how}",
            *(put("It is a ‸kite"), *steps, pick("yellow")),
            text="It is a yellow ‸kite",
            needs=READS,
        )
        for how, steps in [
            ("after undoing the first", ("ye", pick("year"), press("F9"), "l")),
            ("after erasing part of the first", ("ye", pick("year"), "\b\b\bl")),
        ]
    ),
    row(
        "a pick inside a word that was put in front of another",
        *(put("It is a ‸kite"), "yel", pick("yellow"), press(*["Left"] * 5), pick("year")),
        text="It is a year ‸kite",
        editor_only=True,
    ),
    row(
        "a pick inside a word, once the pick in front of it is erased",
        *(put("It is a ‸kite"), "yel", pick("yellow"), "\b" * 7),
        *(press("Right", "Right"), pick("kid")),
        text="It is a kid ‸",
        editor_only=True,
    ),
    row(
        "a word typed in front of a quotation",
        *(put("It is a ‸'kite'"), "yel", pick("yellow"), " "),
        text="It is a yellow ‸'kite'",
    ),
    row(
        "a quotation begun in front of a word",
        *(put("It is ‸kites"), "cal", pick("called"), "'yel", pick("yellow")),
        text="It is called 'yellow ‸kites",
    ),
    *(
        row(
            f"a pick in front of {ahead!r}, then {keys!r}",
            *(put(f"(It is ‸{ahead}"), "rea", pick("really"), keys),
            text=f"(It is really{result}‸{ahead}",
            needs=READS,
        )
        for ahead, keys, result in [
            (")", "good", " good"),
            (")", " good", " good"),
            (")", ", yes", ", yes"),
            (")", '"so"', ' "so"'),
            (")", "-so", "-so"),
            (")", "\n", "\n"),
        ]
    ),
    row(
        "two picks in front of a mark",
        *(put("Thank you ‸."), "ver", pick("very"), pick("much")),
        text="Thank you very much‸.",
        needs=READS,
    ),
    row("an emoji before", "🎉 see you tom", pick("tomorrow"), ".", text="🎉 see you tomorrow.‸"),
    row("Ctrl+Z", "my bicy", pick("bicycle"), press("Ctrl+Z"), text="my bicy‸"),
    row(
        "other keys are the field's",
        *("I have ", look, "1 to", look, "\ngo ", look, "€", press("Left")),
        text="I have 1 to\ngo ‸€",
    ),
    row(
        "Alt keys pick nothing",
        *("see you tom", look, press("Alt+F1", "Ctrl+Alt+F1")),
        text="see you tom‸",
        editor_only=True,
    ),
    row("Tab at a line's start", "\t\tone\n", "\t", text="\t\tone\n\t‸"),
    row("Esc, then Tab", "one", look, press("Esc"), "s", no_list, "\t", text="ones\t‸"),
    row(
        "composing",
        *("a caf", lambda d: d.compose(True), no_list, lambda d: d.compose(False)),
        *("é", lists("café")),
        text="a café‸",
        uses=("compose",),
    ),
    row(
        "no pick while composing",
        *("see you tom", look, lambda d: d.compose(True), press("F1"), lambda d: d.compose(False)),
        text="see you tom‸",
        editor_only=True,
    ),
    row(
        "an early Tab keeps the key order",
        *(_stall, "Thank you very \t. Please find att\tthe", _shows("Thank you very ‸"), _go_on),
        text="Thank you very much. Please find attached the‸",
        uses=("predictor_runs",),
    ),
    row("fast keys and a slow predictor", _fast_keys, look, uses=("predictor_runs",)),
]

CAPITALS = {"automatic_capitals": True}
ONE_FINGER = [
    row("a sentence's first word", "I went home. th", lists("The")),
    row("a writer who uses no capitals", "i went home. th", lists("the")),
    row("initials", "We live in the U.", pick("S"), ".", text="We live in the U.S.‸"),
    row("small initials", "See for example e.", pick("g"), ".", text="See for example e.g.‸"),
    row("no capitals by default", "so i went. t", text="so i went. t‸"),
    row("capitals", "So i went. then i'd go", text="So I went. Then I'd go‸", settings=CAPITALS),
    row(
        "no capital for what an apostrophe shortens",
        "Ja, nu. 's avonds niet. 't is laat. 'so long'",
        text="Ja, nu. 's avonds niet. 't is laat. 'So long'‸",
        settings=CAPITALS,
    ),
    row("a capital given back", "So i \bam. t\bo", text="So i am. to‸", settings=CAPITALS),
    row(
        "no capital after an abbreviation",
        "Tea, i.e. chai, at a.com/x",
        text="Tea, i.e. chai, at a.com/x‸",
        settings=CAPITALS,
    ),
    row(
        "capitals by the language's rules",
        "Hallo Anna,\nich komme am 3. oder 4. Mai. bis dann",
        text="Hallo Anna,\nich komme am 3. oder 4. Mai. Bis dann‸",
        settings=CAPITALS,
    ),
    row("no joint capital", "We have met Ijeoma", text="We have met Ijeoma‸", settings=CAPITALS),
    row("a joint capital", "Het is koud. ijs", text="Het is koud. IJs‸", settings=CAPITALS),
    row(
        "a pick undone", "I recie", pick("receive"), press("F9"), lists("receive"), text="I recie‸"
    ),
    row(
        "a pick undone inside a word",
        *(put("a ye‸ow kite"), "l", pick("yellow"), press("Ins")),
        text="a yel‸ow kite",
        needs=INSIDE,
    ),
    row(
        "Backspace undoes a pick if asked to",
        *("I recie", pick("receive"), "\b\b"),
        text="I reci‸",
        settings={"backspace_undoes_pick": True},
    ),
    row("Backspace after a pick", "She wal", pick("walk"), "\bs", text="She walks‸"),
    *(
        row(f"{word}, then {keys}", start, pick(word), keys, text=f"{result}‸")
        for start, word, keys, result in [
            ("Ik heb nog nooit z", "zo", "'n dag", "Ik heb nog nooit zo'n dag"),
            ("He sai", "said", "'hello'", "He said 'hello'"),
            ("He sai", "said", "'so long'", "He said 'so long'"),
            ("He sai", "said", '"no"', 'He said "no"'),
            ("So 't was, he sai", "said", "'no'", "So 't was, he said 'no'"),
            ("'I went 's avonds, he sai", "said", "'", "'I went 's avonds, he said'"),
            ('He said "tomor', "tomorrow", '"', 'He said "tomorrow"'),
            ('A 6" nail, he sai', "said", '"hello"', 'A 6" nail, he said "hello"'),
            ('"Hi!", he sai', "said", '"no"', '"Hi!", he said "no"'),
            ("I know tha", "that's", '"no"', 'I know that\'s "no"'),
            ("He sai", "said", '"...so"', 'He said "...so"'),
            *(
                ('"Hello\nand goodb', "goodbye", keys, f'"Hello\nand goodbye{keys}')
                for keys in ('" then', '". Then', '"\n')
            ),
            ("In a wor", "word", "- aside", "In a word - aside"),
            ("my teach", "teacher", "'s desk", "my teacher's desk"),
            ("I think the", "they", "'ll go", "I think they'll go"),
            ("Sorry, I ca", "can", "'t go", "Sorry, I can't go"),
            ("the teach", "teachers", "' room", "the teachers' room"),
            ("a governme", "government", "-run school", "a government-run school"),
            ("my moth", "mother", "/father", "my mother/father"),
            ("this is **importa", "important", "** now", "this is **important** now"),
            ("this is rea", "really", "*good*", "this is really *good*"),
            ("it's 'urgen", "urgent", "'", "it's 'urgent'"),
            ("it fell belo", "below", "-5", "it fell below -5"),
        ]
    ),
    *(
        row(
            f"a pick, then {keys}",
            *("It was wonderf", pick("wonderful"), keys),
            text=f"It was wonderful{result}‸",
            uses=("dashes",),
        )
        for keys, result in [("—truly", "—truly"), ("–ish", "–ish"), ("— truly", " — truly")]
    ),
    *(
        row(f"{word}, then {keys}", start, pick(word), keys, text=f"{result}‸", uses=("dashes",))
        for start, word, keys, result in [
            ("Je suis un étudia", "étudiant", "·e", "Je suis un étudiant·e"),
            ("No quiero, dijo el", "ella", "—, claro", "No quiero, dijo ella—, claro"),
        ]
    ),
    row(
        "an ending picked after an apostrophe",
        *("For now, ", pick("I"), "'", pick("m"), "here"),
        text="For now, I'm here‸",
    ),
    row(
        "an ending begun, then picked",
        *("For now, ", pick("I"), "'l", pick("ll"), "go"),
        text="For now, I'll go‸",
    ),
    row(
        "a word that is no ending, picked after an apostrophe",
        *("He sai", pick("said"), "'", pick("I")),
        text="He said 'I ‸",
    ),
    row(
        "a pick after a hyphen",
        *("It is a wel", pick("well"), "-kn", pick("known")),
        text="It is a well-known ‸",
    ),
    row(
        "marks with no chord",
        *("How are yo", pick("you"), look, press("F10"), pick("?"), " Good", look),
        *(press("F10"), pick("!")),
        text="How are you? Good!‸",
    ),
    row(
        "a new name's capital with no chord",
        *("We met velmora", look, press("F10"), pick("Velmora"), ", then"),
        text="We met Velmora, then‸",
    ),
    row("a held pick key", "Thank you very ", hold("F1"), text="Thank you very much ‸"),
    row("a held Tab", "Thank you very ", hold("Tab"), text="Thank you very much ‸"),
    row(
        "a rebound key",
        *("see you tom", look, "="),
        text="see you tomorrow ‸",
        settings={"keys": {"accept": ("=",)}},
    ),
]


def offers(text, word):
    def check(assistant, stored):
        assert words(assistant, text)[0] == word

    return check


def never_offers(text, word):
    def check(assistant, stored):
        assert word not in words(assistant, text)

    return check


def stores(kept, *gone):
    def check(assistant, stored):
        assert kept.lower().encode() in stored
        assert [part for part in gone if part.lower().encode() in stored] == []

    return check


def counts(word, uses):
    def check(assistant, stored):
        assert [entry.uses for entry in assistant.word_list(word)] == [uses]

    return check


def _import_twice(assistant):
    with TemporaryDirectory() as folder:
        for _ in range(2):
            assistant.learn_files([write(Path(folder, "note.txt"), VISIT)])


def _learn_and_forget(assistant):
    assistant.learn("We saw Meadow there. They all like Meadow. I met Meadow today.")
    assistant.forget("Meadow")


VISIT = "We sailed to Velmora today. They all like Velmora. "
HABIT = [f"I went becuase it was {how}. " for how in ("hot", "cold", "wet", "dry", "late")]
KEPT = "We walked to the harbour today. "
LEARNING = [
    row(
        "a name in three sentences",
        "I saw Velmora there today. We all like Velmora. They have left Velmora.\n",
        learned=offers("Velm", "Velmora"),
    ),
    row(
        "a name, however it was ended",
        "We like Velmora\nThey left Velmora.",
        learned=offers("Velm", "Velmora"),
        editor_only=True,
    ),
    row("a slip", "Shut the gardne gate now. ", learned=never_offers("the gard", "gardne")),
    row("a habitual misspelling", *HABIT, learned=never_offers("I left bec", "becuase")),
    row(
        "a habitual misspelling in the open document",
        *(put("".join(HABIT) + "‸"), "I left bec", lists("because"), lacks("becuase")),
        needs=READS,
    ),
    row(
        "a misspelling added by hand",
        *("I left becu", lists("becuase")),
        prepare=lambda assistant: assistant.add_words("becuase"),
        uses=("profile",),
    ),
    row(
        "only the correction counts",
        "Light the lantren now. " + "\b" * 9 + "ern now. ",
        learned=stores("the lantern now.", "lantren"),
    ),
    row(
        "an undone pick",
        *(KEPT, "I like my bicy", pick("bicycle"), press("Ctrl+Z"), " a lot. "),
        learned=stores(KEPT.strip(), "bicycle"),
    ),
    row(
        "accepted words",
        *("Thank you very ", pick("much"), "for the ", "umbrel", pick("umbrella"), ". "),
        learned=stores("very much for the umbrella."),
    ),
    row(
        "secrets",
        "Use Plum7!river9, 4929 1735 or ann.quorbel@zentrix.example now. " * 2 + KEPT,
        learned=stores(KEPT.strip(), "plum", "river", "4929 1735", "quorbel", "zentrix"),
    ),
    row(
        "secrets five times",
        "Try Plum7!river9 at https://quorbel.example/zentrix now. " * 5,
        *(KEPT, "Try Plu", lacks("plum7!river9"), "\b\b\bquo", lacks("quorbel")),
        learned=stores(KEPT.strip(), "plum", "river", "quorbel", "zentrix"),
        editor_only=True,
    ),
    row(
        "saved ten times",
        *(VISIT, *[lambda driver: driver.save()] * 10),
        learned=counts("Velmora", 2),
        editor_only=True,
    ),
    row("imported twice", prepare=_import_twice, learned=counts("Velmora", 2), uses=("profile",)),
    row(
        "a cue that the writer typed",
        f"My password is:\nthe big Sunflower one.\n{KEPT}",
        learned=stores(KEPT.strip(), "sunflower"),
    ),
    *(
        row(
            f"a cue in opened text, {form!r}",
            *(put(f"{form}‸"), f"the big Marigold one.\n\n{KEPT}"),
            learned=stores(KEPT.strip(), "marigold"),
            needs=READS,
            editor_only="\n" in form,
        )
        for form in ("Password: ", "Your PIN:\n\n")
    ),
    row(
        "a cue before a copy",
        *(KEPT, "My password is ", lambda driver: driver.copy_all(), "Buttercup and so on. "),
        learned=stores(KEPT.strip(), "buttercup"),
        uses=("copy_all",),
    ),
    row(
        "someone else's text",
        *(put("Tarnowick wrote all of this. ‸"), KEPT, paste("Quenby pasted all of that. ")),
        learned=stores(KEPT.strip(), "tarnowick", "quenby"),
        uses=("paste",),
    ),
    *(
        row(
            f"{how} word",
            *(step for start in starts for step in (f"We saw {start}", lacks(word), "\n")),
            prepare=prepare,
            uses=("profile",),
        )
        for how, word, starts, prepare in [
            ("a forgotten", "meadow", ("mea", "Mead", "MEAD"), _learn_and_forget),
            ("a hidden", "however", ("howe", "Howe"), lambda a: a.hide_words("however")),
        ]
    ),
    row(
        "a hidden word allowed again",
        *("We saw howe", lists("however")),
        prepare=lambda assistant: [
            assistant.hide_words("however"),
            assistant.allow_words("however"),
        ],
        uses=("profile",),
    ),
    row(
        "an added word that the filter holds",
        *("That is bullshi", lists("bullshit")),
        prepare=lambda assistant: assistant.add_words("bullshit"),
        uses=("profile",),
    ),
    row(
        "a deletion undone",
        *("Light the lantern now. ", press("Left", "Left", "Left", "Backspace", "Ctrl+Z")),
        learned=stores("Light the lantern now."),
        editor_only=True,
    ),
]

ROWS = ACCEPTING + ONE_FINGER + LEARNING
