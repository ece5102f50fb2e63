"""What a front end must not hold. Each runs in a process of its own, which has loaded nothing."""

import subprocess
import sys


def output_of(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert not done.stderr
    return done.stdout.split()


def test_encoding_tables_are_loaded_only_when_needed_and_do_not_stay():
    script = """
import sys, tracemalloc
from nplm_keyboard.system.memory import Housekeeper
from nplm_keyboard.system.reading import decode
text = "Le caf\\xe9 \\xe9tait d\\xe9j\\xe0 ferm\\xe9."
print(decode(text.encode(), "")[1], "chardet" in sys.modules)
import chardet
tracemalloc.start()
decode(text.encode("cp1252"), "")
held = tracemalloc.get_traced_memory()[0]
Housekeeper().tidy()
print(tracemalloc.get_traced_memory()[0] < held / 4, decode(text.encode("cp1252"), "")[0] == text)
"""
    assert output_of(script) == ["utf-8", "False", "True", "True"]


def test_hashes_are_the_same_without_openssl():
    script = "import hashlib; print(hashlib.sha256().hexdigest(), hashlib.blake2b().hexdigest())"
    lean = "from nplm_keyboard.system.memory import do_without_openssl; do_without_openssl(); "
    assert output_of(lean + script) == output_of(script)


def test_qt_keeps_no_source_of_later_modules():
    script = """
import linecache
from nplm_keyboard.frontends.widgets.binding import load_binding
load_binding()
import PySide6.QtCore, nplm_keyboard.system.reading
print(any("reading" in name for name in linecache.cache))
"""
    assert output_of(script) == ["False"]
