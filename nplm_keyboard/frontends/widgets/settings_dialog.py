"""The settings, on a few pages."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.assistant.preferences import MAX_FONT_SIZE, MAX_SUGGESTIONS, MIN_FONT_SIZE
from nplm_keyboard.frontends.widgets.anywhere_page import AnywherePage
from nplm_keyboard.frontends.widgets.dialog_parts import button, fill_dialog
from nplm_keyboard.frontends.widgets.forms import Form
from nplm_keyboard.frontends.widgets.keys_dialog import Commands, KeysDialog
from nplm_keyboard.frontends.widgets.language_chooser import LanguageChooser, language_names
from nplm_keyboard.frontends.widgets.large_model_page import LargeModelPage
from nplm_keyboard.frontends.widgets.model_chooser import ModelChooser
from nplm_keyboard.frontends.widgets.plain import plain_label, present
from nplm_keyboard.frontends.widgets.speaker import Speaker
from nplm_keyboard.frontends.widgets.voice_chooser import VoiceChooser
from nplm_keyboard.system.translation import tr


def what_learning_stores() -> str:
    return tr(
        "What you type is stored on this computer only, unencrypted. Digits, e-mail and web "
        "addresses, and sentences that mention a password or PIN are left out. Names, streets and "
        "other words are kept."
    )


class SettingsDialog(QDialog):
    def __init__(
        self, parent: QWidget | None, jobs: Jobs, commands: Commands, speaker: Speaker | None = None
    ) -> None:
        """`commands` are those of the window, whose keys can be changed from here too."""
        super().__init__(parent)
        self._jobs, self._commands = jobs, commands
        self._speaker = speaker or Speaker(self, jobs.preferences)
        self.controls: dict[str, QWidget] = {}
        self.pages = QTabWidget(usesScrollButtons=False)
        self.pages.tabBar().setAccessibleName(tr("Settings"))
        for title, fill in {
            tr("Suggestions"): self._suggestions,
            tr("Typing"): self._typing,
            tr("Picking"): self._picking,
            tr("Appearance"): self._appearance,
            tr("Speech"): self._speech,
            tr("Learning"): self._learning,
        }.items():
            form = Form(jobs.preferences)
            fill(form)
            self.controls |= form.controls
            self.pages.addTab(form, title)
        self.anywhere = AnywherePage(jobs)
        self.pages.addTab(self.anywhere, tr("Other Programs"))
        self.large_model = LargeModelPage(jobs)
        self.pages.addTab(self.large_model, tr("Large Model"))
        fill_dialog(self, tr("Settings"), self.pages)

    def _suggestions(self, form: Form) -> None:
        counts = {count: str(count) for count in range(1, MAX_SUGGESTIONS + 1)}
        form.choice("suggestions", tr("How &many"), counts)
        places = {
            "both": tr("A list and grey text"),
            "strip": tr("Only a list"),
            "inline": tr("Only grey text"),
        }
        form.choice("placement", tr("&Show"), places)
        positions = {"strip": tr("In a fixed strip"), "caret": tr("At the caret")}
        form.choice("list_position", tr("&Where the list stands"), positions)
        form.choice("list_direction", tr("It &runs"), {"across": tr("Across"), "down": tr("Down")})
        languages = LanguageChooser(self._jobs.preferences)
        form.add("languages", tr("Lan&guages"), languages, languages.show_codes)
        form.choice("opening_language", tr("In an &empty document"), language_names())
        model = ModelChooser(self._jobs)
        form.add("model", tr("Mode&l"), model, model.show_folder)

    def _typing(self, form: Form) -> None:
        form.switch("automatic_space", tr("Add a &space after an accepted word"))
        form.switch("automatic_capitals", tr("Begin each sentence with a &capital"))
        form.switch("underline_errors", tr("&Underline possible errors"))
        form.switch("backspace_undoes_pick", tr("&Backspace undoes a pick"))
        form.switch("skip_passed_over", tr("&Drop words from the list once I have typed past them"))

    def _picking(self, form: Form) -> None:
        form.switch("tab_accepts", tr("&Tab takes the highlighted suggestion"))
        form.switch("function_keys_pick", tr("&F1 to F9 pick"))
        form.switch("control_digits_pick", tr("&Ctrl+1 to Ctrl+9 pick"))
        form.switch("bare_digits_pick", tr("&Digits pick (press Esc first to type one)"))
        form.switch("scanning", tr("&Step the highlight along the list, for one switch"))
        form.number("scan_seconds", tr("St&ep every"), tr(" seconds"), step=0.1)
        form.switch("dwell", tr("Pick by &resting the pointer on a word"))
        form.number("dwell_seconds", tr("Rest f&or"), tr(" seconds"), step=0.1)
        form.rows.addRow(button(tr("Change &Keys…"), self._show_keys))

    def _show_keys(self) -> None:
        present(KeysDialog(self, self._jobs.preferences, self._commands))

    def _appearance(self, form: Form) -> None:
        themes = {"system": tr("Follow the system"), "light": tr("Light"), "dark": tr("Dark")}
        form.choice("theme", tr("T&heme"), themes | {"high-contrast": tr("High contrast")})
        families = {family: family for family in QFontDatabase.families()}
        form.choice("font_family", tr("F&ont"), {"": tr("The system’s")} | families)
        sizes = {size: tr("{0} pt", size) for size in range(MIN_FONT_SIZE, MAX_FONT_SIZE + 1)}
        form.choice("font_size", tr("Si&ze"), sizes)
        form.number("line_spacing", tr("&Line spacing"), "%", step=25)
        form.number("letter_spacing", tr("L&etter spacing"), "%", step=5)
        form.number("line_width", tr("Line &width"), tr(" characters"), step=10)
        tints = {
            "none": tr("None"),
            "cream": tr("Cream"),
            "yellow": tr("Yellow"),
            "green": tr("Green"),
            "blue": tr("Blue"),
            "pink": tr("Pink"),
            "grey": tr("Grey"),
        }
        form.choice("page_tint", tr("Page &tint"), tints)

    def _speech(self, form: Form) -> None:
        form.switch(
            "speak_suggestions", tr("Say a &suggestion when it is pointed at or stepped to")
        )
        echoes = {
            "off": tr("Nothing"),
            "words": tr("Each word"),
            "sentences": tr("Each sentence"),
            "both": tr("Words and sentences"),
        }
        form.choice("speak_typing", tr("As I type, s&ay"), echoes)
        voice = VoiceChooser(self._speaker, self._jobs.preferences)
        form.add("voice", tr("&Voice"), voice, voice.show_voice)
        form.number("speech_rate", tr("S&peed"))
        form.rows.addRow(
            button(tr("&Try It"), lambda: self._speaker.say(tr("This is how I sound.")))
        )

    def _learning(self, form: Form) -> None:
        states = {"ask": tr("Ask me"), "on": tr("On"), "paused": tr("Paused"), "off": tr("Off")}
        form.choice("learning", tr("Le&arn as I type"), states)
        form.rows.addRow(plain_label(what_learning_stores(), wrap=True))
        form.switch("fine_tune_when_idle", tr("F&ine-tune when I have stopped typing"))
