"""The language of the interface, which follows the system's."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from nplm_keyboard.system.translation import use_locale


def follow_locale(application: QCoreApplication, locale: QLocale) -> list[QTranslator]:
    """Use the product's and Qt's own translations, if the product has one for `locale`."""
    # Only the first language counts: Qt would otherwise prefer a second choice to English.
    name = next(iter(locale.uiLanguages()), "en")
    if not use_locale(name):
        return []
    translator, first = QTranslator(application), QLocale(name)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    # Qt has none for zh_SG, which is written as zh_CN is.
    translator.load(QLocale(first.language(), first.script()), "qtbase", "_", folder)
    application.installTranslator(translator)
    return [translator]
