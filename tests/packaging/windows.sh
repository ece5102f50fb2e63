#!/usr/bin/env bash
# windows.sh INSTALLER [NEWER]: install, use, upgrade and remove it in a new Wine prefix.
set -euo pipefail
. "$(dirname "$0")/common.sh"
. "$project/tests/windows/fixed_addresses.sh"
work=$project/build/test-exe
first=$(realpath "$1") second=$(realpath "${2:-$1}")

step 'A clean system'
# Of wine.sh's own, only the stand-ins for the DLLs that Wine lacks are used.
shared=${WINDOWS_HOME:-$HOME/.cache/nplm-windows}
[ -d "$shared/stand-ins" ] || "$project/tests/windows/wine.sh" setup
export WINEPREFIX=$work/wine WINEDEBUG=-all
# With winedbg, a program that crashed would wait for ever behind its dialog.
export WINEDLLOVERRIDES='ucrtbase,mscms=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d'
export KMP_AFFINITY=disabled # torch would ask which cores are where, which Wine 8 cannot say
rm -rf "$work" && mkdir -p "$work"
start_screen
trap 'wineserver -k || true; kill $screen_pid' EXIT
wine winecfg -v win10 2>/dev/null
wineserver -w
cp "$shared"/stand-ins/*.dll "$work/wine/drive_c/windows/system32/"
user=$work/wine/drive_c/users/$(id -un)
program="$user/AppData/Local/Programs/NPLM Keyboard"
profile=$user/AppData/Local/nplm-keyboard
shortcut="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/NPLM Keyboard.lnk"
cd "$work"

# Under Wine 8, Python cannot start with a plain file as a standard stream.
wine() { command wine "$@" </dev/null > >(cat) 2>&1; }
nplm() { wine "$program/python.exe" -m nplm_keyboard "$@"; }
is_suggesting() { nplm anywhere status | grep -q 'are on'; }

SLOW_ASSISTANT='
import atexit, pathlib, time
from nplm_keyboard.frontends.windows.__main__ import main
pathlib.Path("started").touch()
time.sleep(6)
atexit.register(time.sleep, 15)
main()'

step 'Install'
wine "$first" /S
writing past.txt
expect 'new words' nplm learn past.txt
(cd "$program/bin" && expect Velmora wine cmd /c nplm-keyboard.cmd suggest Velm)

step 'The editor suggests, from the Start menu'
wine start /unix "$shortcut" edit 'C:\letter.txt'
types_with_suggestions "$work/wine/drive_c/letter.txt"

step 'An upgrade waits for the editor to be closed'
! wine "$second" /S || fail 'it upgraded under an open editor'
soon focus letter.txt
close_editor

step 'anywhere enable'
nplm anywhere enable
is_suggesting || fail 'the floating assistant is not running'

step 'Upgrade, while the floating assistant runs'
touch "$program/stale"
wine "$second" /S
[ ! -e "$program/stale" ] || fail 'the old version was not removed'
soon is_suggesting
expect Velmora nplm suggest 'Ask Velm'

step 'An upgrade waits for an assistant that is slow to start and to stop'
nplm anywhere disable
wine "$program/python.exe" -c "$SLOW_ASSISTANT" &
soon test -e started
wine "$second" /S || fail 'it gave up on the assistant'
nplm anywhere enable

step 'Fine-tuning, and the libraries for speech and the large model'
expect held-out nplm fine-tune
expect sapi wine "$program/python.exe" -c "$PROBE"

step 'Remove'
# It hands over to a copy of itself, so this exit code tells only whether that could be started.
WINEDEBUG=-all,err+all wine "$program/uninstall.exe" /S || fail 'the uninstaller did not start'
soon test ! -e "$shortcut"
sleep 5
[ ! -e "$program" ] || fail "left behind: $(find "$program")"
! wine reg query 'HKCU\Software\Microsoft\Windows\CurrentVersion' /s | grep 'NPLM Keyboard' || fail 'left in the registry'
grep -rqa Velmora "$profile" || fail 'the profile is gone'
echo "Passed. The screenshot is $work/editor.png"
