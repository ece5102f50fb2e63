"""Choosing the voice."""

from PySide6.QtWidgets import QComboBox

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.widgets.speaker import Speaker, no_voice
from nplm_keyboard.system.translation import tr


class VoiceChooser(QComboBox):
    """The voices are looked for only once it shows, as that can take seconds."""

    def __init__(self, speaker: Speaker, preferences: Preferences) -> None:
        super().__init__()
        self._speaker, self._preferences = speaker, preferences
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda: preferences.change(voice=self.currentData()))

    def show_voice(self, name: str) -> None:
        self.setCurrentIndex(max(0, self.findData(name)))

    def showEvent(self, event: object) -> None:
        if not self.count():
            names = self._speaker.voices
            self.addItem(tr("One that suits the text") if names else no_voice(), "")
            for name in names:
                self.addItem(name, name)
            self.show_voice(self._preferences.now.voice)
