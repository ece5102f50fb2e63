"""A folder that holds Python, the product and all that it needs, for either installer."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from trimming import remove, trim_packages

ROOT = Path(__file__).resolve().parents[1]
HERE, BUILD, DIST = ROOT / "packaging", ROOT / "build", ROOT / "dist"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NAME, VERSION = PROJECT["name"], PROJECT["version"]
#: As the Python that builds, so that it can compile the bytecode and fetch torch.
PYTHON = ".".join(platform.python_version_tuple()[:2])
#: Installing the large model imports a few of these thousands of files, once.
UNCOMPILED = "transformers/models"
_UNUSED_LIBRARY = ("ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtle*")


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(command, env=os.environ | variables, check=True)


def fresh_folder(name: str) -> Path:
    if not shutil.which("micromamba"):
        sys.exit("micromamba is needed, to fetch conda-forge's Python; see docs/installing.md.")
    remove(BUILD, name)
    (BUILD / name).mkdir(parents=True)
    return BUILD / name


def kilobytes(folder: Path) -> int:
    return sum(path.lstat().st_size // 1024 + 1 for path in folder.rglob("*"))


def announce(installer: Path, folder: Path) -> None:
    sizes = installer.stat().st_size / 1e6, kilobytes(folder) * 1024 / 1e6
    print("{}: {:.0f} MB, and {:.0f} MB installed".format(installer.relative_to(ROOT), *sizes))


@dataclass(frozen=True)
class Bundle:
    folder: Path
    library: Path  # the standard one

    @property
    def packages(self) -> Path:
        return self.library / "site-packages"

    def add_python(self, system: str, *arguments: str) -> None:
        """conda-forge's, which runs from any folder."""
        run(
            *("micromamba", "create", "--quiet", "--yes", "--no-pyc", "--always-copy"),
            *("--root-prefix", BUILD / "conda", "--prefix", self.folder, "--platform", system),
            *("--override-channels", "--channel", "conda-forge", f"python={PYTHON}", *arguments),
            CONDA_OVERRIDE_WIN="10",
        )
        for record in self.folder.glob("conda-meta/*.json"):
            source = Path(json.loads(record.read_bytes())["extracted_package_dir"], "info/licenses")
            if source.is_dir():
                shutil.copytree(source, self.folder / "licences" / record.stem)
        remove(self.library, *_UNUSED_LIBRARY, "site-packages/*", "**/__pycache__")

    def add_product(self, system: str, *arguments: str | Path) -> None:
        """Unlike pip, uv reads markers such as sys_platform for the system that it installs for."""
        wheel = DIST / f"{NAME.replace('-', '_')}-{VERSION}-py3-none-any.whl"
        run(
            *(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--only-binary", ":all:"),
            *("--python-platform", system, "--target", self.packages, "--link-mode", "copy"),
            *("--constraint", ROOT / "constraints.txt", *arguments),
            f"{wheel}[large]",
        )
        trim_packages(self.packages)
        shutil.copy(ROOT / "LICENSE", self.folder / "licences" / f"{NAME}.txt")
        # Installers need not keep files' times, so the bytecode must not depend on them.
        run(
            *(sys.executable, "-W", "ignore", "-m", "compileall", "-q", self.library),
            *("--invalidation-mode", "unchecked-hash", "-s", self.folder, "-x", UNCOMPILED),
        )

    def isolate(self, beside: Path, extensions: Path) -> None:
        """With a ._pth file, Python ignores the user's own packages and PYTHONPATH."""
        folders = (self.library, extensions, self.packages)
        lines = "".join(f"{os.path.relpath(folder, beside.parent)}\n" for folder in folders)
        beside.with_name(f"{beside.name}._pth").write_text(lines, encoding="utf-8")
