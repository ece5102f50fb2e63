"""Leaving out what the product never loads."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

_UNUSED = (
    *("bin", ".lock", "*.dist-info/direct_url.json", "**/*.pyi", "**/*.lib", "numpy/**/tests"),
    *("torch/include", "torch/test", "torch/share", "torch/bin/*_test", "torch/bin/test_*"),
    *("torch/bin/*Test", "torch/bin/protoc*", "torch/lib/*test.so", "onnx/backend/test"),
    "torch/testing/_internal/py312_*",  # older Pythons cannot compile it
)
_QT_PLUGINS = (
    *("platforms/*qxcb.*", "platforms/*qwayland.*", "platforms/*qwindows.*"),
    *("platforms/*qoffscreen.*", "platformthemes/*", "styles/*", "printsupport/*"),
    *("platforminputcontexts/*compose*", "platforminputcontexts/*ibus*"),
    *("wayland-decoration-client/*", "wayland-shell-integration/*xdg-shell.*"),
    *("iconengines/*", "imageformats/*qsvg.*", "texttospeech/*", "multimedia/windows*"),
)
# PySide loads these along with QtTextToSpeech.
_QT_FOR_SPEECH = {"QtMultimedia", "QtNetwork"}


def matching(folder: Path, *patterns: str) -> set[Path]:
    return {path for pattern in patterns for path in folder.glob(pattern)}


def remove(folder: Path, *patterns: str) -> None:
    for path in sorted(matching(folder, *patterns), reverse=True):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def keep_only(folder: Path, kept: set[Path]) -> None:
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_symlink() or not path.is_dir():
            if path not in kept:
                path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()


def linked(programs: Iterable[Path], libraries: Iterable[Path]) -> set[Path]:
    """Those of `libraries` that `programs` load, directly or not, on Linux or on Windows."""
    by_name, waiting, found = {path.name.lower(): path for path in libraries}, [*programs], set()
    while waiting:
        headers = subprocess.check_output(["objdump", "-p", waiting.pop()], text=True)
        for name in re.findall(r"(?:NEEDED|DLL Name:)\s+(\S+)", headers):
            if library := by_name.pop(name.lower(), None):
                found |= {library, library.resolve()}
                waiting.append(library)
    return found


def trim_packages(packages: Path) -> None:
    remove(packages, *_UNUSED)
    sources = (path.read_text("utf-8") for path in packages.glob("nplm_keyboard/**/*.py"))
    imported = {name for source in sources for name in re.findall(r"PySide6\.(Qt\w+)", source)}
    qt = packages / "PySide6"
    programs = matching(
        qt,
        *(f"{module}.*" for module in imported | _QT_FOR_SPEECH),
        *(f"**/plugins/{pattern}" for pattern in _QT_PLUGINS),
    )
    libraries = linked(programs, matching(qt, "*.dll", "*.so.*", "Qt/lib/*.so.*"))
    rest = matching(qt, "*.py", "support/*.py", "**/translations/qtbase_*.qm")
    keep_only(qt, programs | libraries | rest)
