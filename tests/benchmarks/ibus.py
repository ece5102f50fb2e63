"""Key-to-list time through IBus beside ibus-typing-booster's, and what the input method costs.

One client types the same text into each engine in turn, on a private desktop. The clock runs from
sending a key to the daemon until a list for it comes back.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from jeepney import DBusAddress, HeaderFields, new_method_call
from jeepney.io.blocking import open_dbus_connection

from nplm_keyboard.assistant import Assistant, SettingsFile
from nplm_keyboard.frontends.ibus import protocol
from nplm_keyboard.frontends.ibus.keys import RELEASE
from nplm_keyboard.system.anywhere.daemon import ENGINE_NAME, IBUS
from tests.benchmarks.common import arguments, english_texts, show
from tests.frontends.ibus.desktop import Desktop, until

BOOSTER = "typing-booster"
BOOSTER_SCHEMA = "org.freedesktop.ibus.engine.typing-booster"
BOOSTER_SETTINGS = {
    "candidatesdelaymilliseconds": "0",  # versions that lack this setting have no delay
    "mincharcomplete": "0",  # next words too, as ours offers
    "pagesize": "5",
    "dictionary": "en_US",
    "inputmethod": "NoIME",
}
CAPABILITIES = 1 | 1 << 2 | 1 << 3 | protocol.TELLS_TEXT  # pre-edit, the list, focus, text
PAUSE = 0.03  # seconds of silence after a list, before the next key
NO_LIST = 0.5  # seconds after which a key is taken to have none
MEGABYTE = 1e6


class Client:
    """A text field that draws the list itself, and so is sent it."""

    def __init__(self, address):
        self._connection = open_dbus_connection(address)
        create = new_method_call(IBUS, "CreateInputContext", "s", ("gtk3-im:benchmark",))
        (path,) = self._connection.send_and_get_reply(create).body
        self._context = DBusAddress(path, IBUS.bus_name, "org.freedesktop.IBus.InputContext")
        self._call("SetCapabilities", "u", CAPABILITIES)
        self.begin()

    def _call(self, method, signature=None, *body):
        serial = next(self._connection.outgoing_serial)
        self._connection.send(new_method_call(self._context, method, signature, body), serial)
        return serial

    def begin(self, text=""):
        self._call("FocusOut")
        self._call("FocusIn")
        self._text, self.words = "", []
        self._insert(text)
        self._listen(None, None, NO_LIST)

    def _insert(self, text):
        self._text += text
        end = len(self._text)
        self._call("SetSurroundingText", "vuu", protocol.text(self._text), end, end)

    def _listen(self, key, character, patience):
        """Returns when the first list came, if one did."""
        listed = None
        with suppress(TimeoutError):
            while message := self._connection.receive(timeout=PAUSE if listed else patience):
                now, fields = time.perf_counter(), message.header.fields
                name = fields.get(HeaderFields.member)
                if name == "UpdateLookupTable" and message.body[1] and message.body[0][1][-2]:
                    self.words = [*map(protocol.string_of, message.body[0][1][-2])]
                    listed = listed or now
                elif name == "CommitText":
                    self._insert(protocol.string_of(message.body[0]))
                elif key and fields.get(HeaderFields.reply_serial) == key and not message.body[0]:
                    self._insert(character)
        return listed

    def press(self, character, patience=NO_LIST):
        """The seconds until its list, or None."""
        began = time.perf_counter()
        key = self._call("ProcessKeyEvent", "uuu", ord(character), 0, 0)
        listed = self._listen(key, character, patience)
        self._call("ProcessKeyEvent", "uuu", ord(character), 0, RELEASE)
        self._listen(None, None, PAUSE / 3)
        return listed and listed - began


def race(desktop, client, passages):
    """Passage by passage in turn, so that a slow spell of the machine falls on both alike."""
    seconds = {ENGINE_NAME: [], BOOSTER: []}
    for passage in passages:
        for name, times in seconds.items():
            desktop.select(name)
            while client.begin() or not all([*map(client.press, "warm")]):
                pass
            client.begin()
            times += map(client.press, passage)
    both = np.array([pair for pair in zip(*seconds.values(), strict=True) if all(pair)]) * 1000
    print(f"{len(both)} of {len(seconds[BOOSTER])} keys got a list from both")
    median, p99 = np.percentile(both, [50, 99], axis=0)
    for column, name in enumerate(seconds):
        show(name, {"median ms": median[column], "p99 ms": p99[column]})
    show("ours as a share of theirs", {"median": median[0] / median[1], "p99": p99[0] / p99[1]})


def cost(engine):
    processes = [engine, *engine.children()]
    own, guard = (process.memory_full_info() for process in processes)
    # The guard's other pages are Python's and libc's, which the engine has as well.
    sizes = {"resident MB": own.rss + guard.uss, "of which the guard's": guard.uss}
    show("engine and guard", {name: size / MEGABYTE for name, size in sizes.items()})

    def switches():
        threads = [psutil.Process(thread.id) for p in processes for thread in p.threads()]
        return np.array([thread.num_ctx_switches().voluntary for thread in threads])

    time.sleep(3)
    before, began = switches(), sum(sum(p.cpu_times()[:2]) for p in processes)
    time.sleep(10)
    busy = sum(sum(p.cpu_times()[:2]) for p in processes) - began
    show("idle", {"wakes a second": (switches() - before).sum() / 10, "% of a core": busy * 10})


def following(desktop, client):
    def is_offered():
        client.begin()
        for character in "Velm":
            client.press(character)
        return "Velmora" in client.words

    os.environ["NPLM_KEYBOARD_HOME"] = desktop.env["NPLM_KEYBOARD_HOME"]
    with Assistant.open() as editor:
        editor.learn("I saw Velmora there today. We all like Velmora. They have left Velmora.")
        began = time.perf_counter()
        until(is_offered)
        learned = time.perf_counter() - began
        editor.forget("Velmora")
        began = time.perf_counter()
        until(lambda: not is_offered())
        show("seconds, at most", {"to offer": learned, "to forget": time.perf_counter() - began})


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--keys", type=int, default=400, help="from each file of en/")
    parser.add_argument("--languages", nargs="*", default=(), help="the setting; all by default")
    options = parser.parse_args()
    passages = [
        " ".join(" ".join(texts).encode("ascii", "ignore").decode().split())[: options.keys]
        for texts in english_texts(options.evaluation).values()
    ]
    with Desktop() as desktop:
        profile = Path(desktop.env["NPLM_KEYBOARD_HOME"]) / "profile"
        SettingsFile(profile).change(languages=tuple(options.languages))
        for key, value in BOOSTER_SETTINGS.items():
            desktop.run("gsettings", "set", BOOSTER_SCHEMA, key, value)
        engine, client = psutil.Process(desktop.start_engine().pid), Client(desktop.address)
        race(desktop, client, passages)
        desktop.select(ENGINE_NAME)
        client.begin()
        for character in "Did you recie":  # spelling help loads tables of its own
            client.press(character)
        cost(engine)
        following(desktop, client)
