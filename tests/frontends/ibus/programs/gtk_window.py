"""A GTK window to type into, for Debian's Python: gtk_window.py VERSION NAME.

Each line of input is [field to focus or null, text and caret to give it or null], and is answered
with the state of every field. Text with no caret is added, selected, to the text view.
"""

import json
import sys

import gi

VERSION, NAME = sys.argv[1:]
gi.require_versions(dict.fromkeys(("Gdk", "Gtk"), f"{VERSION}.0"))
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

SHIFT_R = 0xFFE2
GLib.set_prgname(NAME)
seen = {"marks": 0, "keys": [], "preedit": ""}


def mute_view():
    """Like Chromium's fields, it neither tells its text nor deletes any on request."""
    view, context = Gtk.TextView(im_module="gtk-im-context-none"), Gtk.IMMulticontext()

    def report_caret(buffer, _):
        caret, place = buffer.get_iter_at_mark(buffer.get_insert()), Gdk.Rectangle()
        place.x, place.y = 8 * caret.get_line_offset(), 16 * caret.get_line()
        context.set_cursor_location(place)

    def commit(_, text):
        view.get_buffer().delete_selection(True, True)
        view.get_buffer().insert_at_cursor(text)

    context.connect("commit", commit)
    context.connect("preedit-changed", lambda _: note_preedit(_, context.get_preedit_string()[0]))
    view.get_buffer().connect("notify::cursor-position", report_caret)
    view.connect(
        "realize", lambda _: context.set_client_window(view.get_window(Gtk.TextWindowType.TEXT))
    )
    view.connect("focus-in-event", lambda *_: context.focus_in())
    view.connect("focus-out-event", lambda *_: context.focus_out())
    view.connect("key-press-event", lambda _, event: context.filter_keypress(event))
    return view


def note_preedit(_, text):
    seen["preedit"] = text


def reset_input_method():
    """After each change, as Firefox does."""
    fields["text"].reset_im_context()


def note_key(keyval, pressed):
    if keyval == SHIFT_R:
        seen["marks"] += not pressed
    elif pressed:
        seen["keys"].append(keyval)


def state_of(field):
    if isinstance(field, Gtk.TextView):
        return field.get_buffer().props.text, field.get_buffer().props.cursor_position
    return field.props.text, field.get_position()


def fill(field, text, caret):
    seen["keys"] = []
    if isinstance(field, Gtk.TextView):
        buffer = field.get_buffer()
        buffer.set_text(text)
        buffer.place_cursor(buffer.get_iter_at_offset(caret))
    else:
        field.set_text(text)
        field.set_position(caret)


def answer(*_):
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    name, content = json.loads(line)
    if name:
        window.set_focus(None)
        window.set_focus(fields[name])
    if isinstance(content, str):
        buffer = fields["text"].get_buffer()
        caret = buffer.props.cursor_position
        buffer.insert_at_cursor(content)
        buffer.select_range(buffer.get_end_iter(), buffer.get_iter_at_offset(caret))
    elif content:
        fill(fields[name], *content)
    focus = next((name for name, field in fields.items() if field.is_focus()), None)
    states = {name: state_of(field) for name, field in fields.items()}
    if VERSION == "3":
        seen["corners"] = {
            name: one.translate_coordinates(window, 0, 0) for name, one in fields.items()
        }
    print(
        json.dumps(seen | {"fields": states, "focus": focus, "active": window.is_active()}),
        flush=True,
    )
    return True


Gtk.init(*([None] if VERSION == "3" else []))
fields = {
    "text": Gtk.TextView(vexpand=True, wrap_mode=Gtk.WrapMode.WORD, left_margin=8, top_margin=8),
    "line": Gtk.Entry(),
    "hidden": Gtk.Entry(visibility=False),  # a password box that declares no purpose
}
for purpose in ("password", "pin", "terminal", "email", "url", "number"):
    fields[purpose] = Gtk.Entry(input_purpose=getattr(Gtk.InputPurpose, purpose.upper()))
if NAME == "firefox":
    fields["text"].get_buffer().connect("changed", lambda _: GLib.idle_add(reset_input_method))
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
scroller = Gtk.ScrolledWindow(child=fields["text"], vexpand=True)
window = Gtk.Window(title=NAME, default_width=600, default_height=500, child=box)
if VERSION == "3":
    fields["text"].connect("preedit-changed", note_preedit)
    fields["mute"] = mute_view()
    mute_scroller = Gtk.ScrolledWindow(child=fields["mute"])
    for field in fields.values():
        box.add(field.get_parent() or field)
    window.connect("key-press-event", lambda _, event: note_key(event.keyval, True))
    window.connect("key-release-event", lambda _, event: note_key(event.keyval, False))
    window.show_all()
else:
    for field in fields.values():
        box.append(field.get_parent() or field)
    keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
    keys.connect("key-pressed", lambda _, keyval, *__: note_key(keyval, True))
    keys.connect("key-released", lambda _, keyval, *__: note_key(keyval, False))
    window.add_controller(keys)
    window.present()
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, answer)
GLib.MainLoop().run()
