"""Starting this program again, in another process."""

import re
import subprocess
import sys


def module_command(module: str, *arguments: str) -> list[str]:
    """-P keeps a folder named like the package, where the command is run, from being imported."""
    return [sys.executable, "-P", "-m", module, *arguments]


def own_command(*arguments: str) -> list[str]:
    return module_command("nplm_keyboard", *arguments)


def desktop_command(*arguments: str) -> str:
    """The Desktop Entry Specification escapes twice: for the command, then for the file."""
    python, *rest = own_command(*arguments)
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    return " ".join([f'"{escaped}"', *rest])


def start_detached(*arguments: str) -> None:
    """On Linux. The process outlives this one and its terminal, and is nobody's child."""
    quiet = subprocess.DEVNULL
    command = ["setsid", "--fork", *own_command(*arguments)]
    subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=True)
