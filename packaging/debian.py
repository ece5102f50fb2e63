"""Builds the Debian package. Run it with `make deb`."""

import shutil
import subprocess
from pathlib import Path

from bundle import (
    BUILD,
    DIST,
    NAME,
    PROJECT,
    PYTHON,
    UNCOMPILED,
    VERSION,
    Bundle,
    announce,
    fresh_folder,
    kilobytes,
    run,
)
from trimming import keep_only, linked, matching, remove

from nplm_keyboard.frontends.widgets.system_check import QT_PACKAGES

HOME = Path("/opt", NAME)
INTERPRETER = f"bin/python{PYTHON}"
DEPENDS = (
    *("libc6 (>= 2.34)", "libstdc++6", "ca-certificates", "fonts-dejavu-core", *QT_PACKAGES),
    *("libwayland-client0", "libwayland-cursor0", "libcups2"),
    # For speech:
    *("libbrotli1", "libgssapi-krb5-2", "libpulse0", "libspeechd2", "libva-drm2", "libxrandr2"),
)
RECOMMENDS = ("ibus", "ibus-gtk3", "ibus-gtk4", "speech-dispatcher", "speech-dispatcher-espeak-ng")
CONTROL = """\
Package: {name}
Version: {version}
Architecture: amd64
Maintainer: NPLM Keyboard's authors
Section: utils
Priority: optional
Installed-Size: {size}
Depends: {depends}
Recommends: {recommends}
Suggests: fonts-noto-cjk
Description: {description}
 It suggests words, helps with spelling and reads aloud, in its own editor
 and, as an IBus input method, in other programs.
"""


def make_bundle(folder: Path) -> Bundle:
    bundle = Bundle(folder, folder / "lib" / f"python{PYTHON}")
    bundle.add_python("linux-64", "--relocate-prefix", str(HOME))
    extensions = bundle.library / "lib-dynload"
    remove(extensions, "_tkinter.*", "readline.*", "_curses*", "_test*")
    remove(bundle.library, "config-*")
    programs = matching(folder, INTERPRETER) | matching(extensions, "*")
    libraries = linked(programs, folder.glob("lib/*.so.*"))
    keep_only(folder, programs | libraries | matching(folder, "lib/python*/**/*", "licences/**/*"))
    (folder / "ssl").mkdir()
    (folder / "ssl/cert.pem").symlink_to("/etc/ssl/certs/ca-certificates.crt")
    bundle.add_product("x86_64-manylinux_2_34", "--find-links", BUILD / "torch")
    bundle.isolate(folder / INTERPRETER, extensions)
    return bundle


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755 if text.startswith("#!") else 0o644)


def add_to_desktop(root: Path, bundle: Bundle) -> None:
    """The bundled product writes its own entries, which then lose the build's part of each path."""
    python, share = bundle.folder / INTERPRETER, root / "usr/share"
    run(python, "-B", "-m", "nplm_keyboard", "install-desktop-entry", XDG_DATA_HOME=str(share))
    entry = share / "applications" / f"{NAME}.desktop"
    write(entry, entry.read_text("utf-8").replace(str(root), ""))
    code = "from nplm_keyboard.system.anywhere.linux import component; print(component(), end='')"
    component = subprocess.check_output([python, "-B", "-c", code], text=True)
    write(share / "ibus/component" / f"{NAME}.xml", component.replace(str(root), ""))
    write(root / "usr/bin" / NAME, f'#!/bin/sh\nexec {HOME / INTERPRETER} -m nplm_keyboard "$@"\n')
    (share / "doc" / NAME).mkdir(parents=True)
    shutil.copy(bundle.folder / "licences" / f"{NAME}.txt", share / "doc" / NAME / "copyright")


def add_control(root: Path, bundle: Bundle) -> None:
    control = CONTROL.format(
        name=NAME,
        version=VERSION,
        size=kilobytes(root),
        depends=", ".join(DEPENDS),
        recommends=", ".join(RECOMMENDS),
        description=PROJECT["description"],
    )
    write(root / "DEBIAN/control", control)
    # Bytecode that root's runs wrote would keep dpkg from removing its folders.
    uncompiled = "/" / (bundle.packages / UNCOMPILED).relative_to(root)
    bytecode = f"{uncompiled}/__pycache__ {uncompiled}/*/__pycache__"
    write(root / "DEBIAN/prerm", f"#!/bin/sh\nrm -rf {bytecode}\n")


def pack(root: Path) -> None:
    package = DIST / f"{NAME}_{VERSION}_amd64.deb"
    run("chmod", "-R", "u+w,go=u-w", root)
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", root, package)
    announce(package, root)


if __name__ == "__main__":
    stage = fresh_folder("debian")
    made = make_bundle(stage / HOME.relative_to("/"))
    add_to_desktop(stage, made)
    add_control(stage, made)
    pack(stage)
