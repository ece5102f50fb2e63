#!/usr/bin/env bash
# Run the project on Windows Python, under Wine. Wine is not Windows: say "under Wine" of results.
#
#   wine.sh test [PYTEST ARGS]   set up, then run tests/windows on a private X display
#   wine.sh setup                make everything; run it again when the dependencies change
#   wine.sh python ARGS...       Windows Python, importing the project from this checkout
#   wine.sh wine PROGRAM ...     any other Windows program, such as notepad
#   wine.sh stop                 end every Windows program that this script started
#
# Needs Debian's wine, wine64, binutils-mingw-w64-x86-64, xvfb and xauth, micromamba, and Python
# 3.11 or later. All is kept in $WINDOWS_HOME. torch is left out, so nothing can be trained.
set -euo pipefail

script=$(realpath "$0")
project=$(realpath "$(dirname "$script")/../..")
. "$project/tests/windows/fixed_addresses.sh"
home=$(realpath -m "${WINDOWS_HOME:-$HOME/.cache/nplm-windows}")
export WINEPREFIX=$home/wine WINEDEBUG=${WINEDEBUG:--all}
export PYTHONPATH=Z:$project PYTHONPYCACHEPREFIX=$home/bytecode
unset PYTHONDONTWRITEBYTECODE # every start would compile all of the wheels again
# NumPy needs Microsoft's C runtime. Wine must not offer Mono and Gecko, nor add desktop menus.
export WINEDLLOVERRIDES="ucrtbase,mscms=n,b;mscoree,mshtml,winemenubuilder.exe=d"

# stand_in NAME INSTRUCTIONS FUNCTION...: a DLL whose functions all run the same instructions.
stand_in() {
    local name=$1 instructions=$2 build=$home/stand-ins/$1
    shift 2
    { printf '.globl %s\n' "$@"; printf '%s:\n' "$@"; echo "$instructions"; } |
        x86_64-w64-mingw32-as -o "$build.o"
    printf '%s\n' EXPORTS "$@" >"$build.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$home/stand-ins/$name.dll" "$build.o" "$build.def"
}

make_stand_ins() {
    local build=$home/stand-ins/bcryptprimitives null='xor %eax, %eax; ret' converters
    mkdir -p "$home/stand-ins"
    # Rust wheels get random bytes from ProcessPrng; Wine 8 has the same call under an older name.
    printf '%s\n' EXPORTS 'ProcessPrng = advapi32.SystemFunction036' >"$build.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$build.dll" "$build.def"
    # Qt is told that there are no legacy text encodings, and no colour profiles.
    converters=$(x86_64-w64-mingw32-objdump -p "$home/python/Lib/site-packages/PySide6/Qt6Core.dll" |
        grep -oiE '\bucnv_\w+')
    # shellcheck disable=SC2086
    stand_in icuuc "$null" $converters
    stand_in mscms "$null" OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile
}

requirements() {
    python3 - "$1/pyproject.toml" <<'PYTHON'
import pathlib, re, sys, tomllib
project = tomllib.loads(pathlib.Path(sys.argv[1]).read_text("utf-8"))["project"]
for line in project["dependencies"] + project["optional-dependencies"]["dev"]:
    if not re.match(r"(torch|ruff|mypy|import-linter|PySide6-Addons|nplm-keyboard)\b", line):
        print(line)
PYTHON
}

setup() {
    local tool
    for tool in wine x86_64-w64-mingw32-ld micromamba python3 xvfb-run; do
        command -v $tool >/dev/null || { echo "$tool is missing; see the top of $0." >&2; exit 1; }
    done
    mkdir -p "$home"
    requirements "$project" >"$home/requirements.txt"

    if [ ! -e "$home/python/python.exe" ]; then
        CONDA_OVERRIDE_WIN=10 micromamba create -qy -r "$home/conda" -p "$home/python" \
            --platform win-64 -c conda-forge python=3.12 ucrt vc14_runtime
    fi
    # lib holds pip in Linux's layout and would clash with Lib. Wine 8 cannot answer _wmi's queries.
    rm -rf "$home/python/lib" "$home/python/DLLs/_wmi.pyd"

    # Unlike pip, uv evaluates markers such as sys_platform for the system that it installs for.
    [ -x "$home/uv/bin/uv" ] || python3 -m pip install -qq --target "$home/uv" uv
    "$home/uv/bin/uv" pip install -q --cache-dir "$home/uv/cache" --only-binary :all: \
        --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
        --target "$home/python/Lib/site-packages" \
        -c "$project/constraints.txt" -r "$home/requirements.txt"
    # For its version, which is read from an installed package's metadata.
    "$home/uv/bin/uv" pip install -q --cache-dir "$home/uv/cache" --no-deps \
        --target "$home/python/Lib/site-packages" --editable "$project"
    # The tests' form runs under this name, since "python" identifies no program.
    cp "$home/python/python.exe" "$home/python/mail.exe"

    make_stand_ins
    [ -e "$WINEPREFIX/system.reg" ] || { DISPLAY='' wine winecfg -v win10 && wineserver -w; }
    # They stand in for parts of Windows, so they go where an installed copy finds them too.
    cp "$home"/stand-ins/*.dll "$WINEPREFIX/drive_c/windows/system32/"
    echo "Ready in $home"
}

# Under Wine 8, Python cannot start with a plain file as a standard stream, so those become pipes.
run() {
    [ -e "$WINEPREFIX/system.reg" ] || { echo "Run '$0 setup' first." >&2; exit 1; }
    if [ -f /dev/stdin ]; then exec < <(cat); fi
    if [ -f /dev/stdout ]; then exec > >(cat); fi
    if [ -f /dev/stderr ]; then exec 2> >(cat >&2); fi
    exec wine "$@"
}

case "${1:-}" in
test)
    setup
    cd "$project"
    trap 'wineserver -k || true' EXIT
    # The tests share one keyboard, so they run one at a time.
    xvfb-run -a -s '-screen 0 1024x768x24 -nolisten tcp' \
        "$script" python -m pytest -p no:cacheprovider --timeout 900 tests/windows "${@:2}"
    ;;
setup) setup ;;
python) run "$home/python/python.exe" "${@:2}" ;;
wine) run "${@:2}" ;;
stop) wineserver -k || true ;;
*) sed -n '2,11s/^# \?//p' "$0" >&2; exit 2 ;;
esac
