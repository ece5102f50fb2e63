"""The language of the interface, which follows the system's."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from nplm_keyboard.system.bundled import RESOURCES
from nplm_keyboard.system.translation import use_catalogue

CONTEXT = "nplm_keyboard"


def follow_locale(application: QCoreApplication, locale: QLocale) -> list[QTranslator]:
    """Install the product's and Qt's own translations, if the product has one for `locale`."""
    ours, qts = QTranslator(application), QTranslator(application)
    # Only the first language counts: Qt would otherwise prefer a second choice to English.
    first = QLocale(next(iter(locale.uiLanguages()), "en"))
    # A country with no catalogue of its own gets that of its language and script: zh_SG, zh_CN's.
    choices = first, QLocale(first.language(), first.script())
    if not any(ours.load(one, CONTEXT, "_", str(RESOURCES / "translations")) for one in choices):
        return []
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    any(qts.load(one, "qtbase", "_", folder) for one in choices)
    for translator in (qts, ours):
        application.installTranslator(translator)
    use_catalogue(lambda text: QCoreApplication.translate(CONTEXT, text))
    return [qts, ours]
