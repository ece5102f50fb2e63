"""Builds the Windows installer, on Linux. Run it with `make exe`."""

from pathlib import Path

from bundle import DIST, HERE, NAME, PYTHON, VERSION, Bundle, announce, fresh_folder, kilobytes, run
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader
from trimming import keep_only, linked, matching, remove

from nplm_keyboard.system.anywhere import windows as anywhere
from nplm_keyboard.system.bundled import RESOURCES

RUNTIME = f"python{PYTHON.replace('.', '')}"


def make_bundle(folder: Path) -> None:
    bundle = Bundle(folder, folder / "Lib")
    bundle.add_python("win-64", "ucrt", "vc14_runtime")
    extensions = folder / "DLLs"
    remove(extensions, "_tkinter.*", "_test*")
    # Outside a conda shell, Windows is sure to find only what lies beside an extension or Python.
    libraries = (path for path in folder.glob("Library/bin/*") if not (folder / path.name).exists())
    for library in linked(extensions.glob("*.pyd"), libraries):
        library.rename(extensions / library.name)
    keep_only(folder, matching(folder, "*.exe", "*.dll", "DLLs/*", "Lib/**/*", "licences/**/*"))
    bundle.add_product("x86_64-pc-windows-msvc")
    bundle.isolate(folder / RUNTIME, extensions)
    (folder / "bin").mkdir()
    (folder / "bin" / f"{NAME}.cmd").write_bytes(b'@"%~dp0..\\python.exe" -m nplm_keyboard %*\r\n')
    icon = QImageReader(str(RESOURCES / "icon.svg"))
    icon.setScaledSize(QSize(256, 256))
    if not icon.read().save(str(folder / "icon.ico")):
        raise SystemExit(f"Cannot draw the icon: {icon.errorString()}.")


def pack(folder: Path) -> None:
    installer = DIST / f"{NAME}-{VERSION}-setup.exe"
    values = {
        "NAME": anywhere.NAME,
        "VERSION": VERSION,
        "BUNDLE": folder,
        "KILOBYTES": kilobytes(folder),
        "RUNTIME": f"{RUNTIME}.dll",
        "RUN_KEY": anywhere.RUN_KEY,
        "APPROVAL_KEY": anywhere.APPROVAL_KEY,
        "STOP_EVENT": anywhere.STOP_EVENT,
        "OUT": installer,
    }
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-WX", *definitions, HERE / "windows.nsi", LC_ALL="C.UTF-8")
    announce(installer, folder)


if __name__ == "__main__":
    stage = fresh_folder("windows") / NAME
    make_bundle(stage)
    pack(stage)
