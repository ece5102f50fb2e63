import os
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (built,) = folder.glob("*.whl")
    return built


def test_a_wheel_is_small_and_works_outside_the_checkout(wheel, tmp_path):
    """It is installed into an environment of its own, which borrows only the dependencies."""
    assert wheel.stat().st_size < 100e6
    with ZipFile(wheel) as archive:
        assert [name for name in archive.namelist() if "/corpus/" in name] == []
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, *install, wheel], check=True, capture_output=True)
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    # -S keeps out the editable install that points back to the checkout.
    result = subprocess.run(
        [sys.executable, "-S", "-m", "nplm_keyboard", "suggest", "Thank you very "],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert result.stdout.startswith("much\n"), result.stderr


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            if wanted.name != project["name"]:
                assert pins[canonicalize_name(wanted.name)] in wanted.specifier, wanted
