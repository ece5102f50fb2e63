#!/usr/bin/env bash
# windows.sh INSTALLER [NEWER]: install, use, upgrade and remove it in a new Wine prefix.
set -euo pipefail
. "$(dirname "$0")/common.sh"
work=$project/build/test-exe
wine_sh=$project/tests/windows/wine.sh
first=$(realpath "$1") second=$(realpath "${2:-$1}")

step 'A clean system'
# Of wine.sh's own, only the stand-ins for the DLLs that Wine lacks are used.
shared=${WINDOWS_HOME:-$HOME/.cache/nplm-windows}
[ -d "$shared/stand-ins" ] || "$wine_sh" setup
export WINDOWS_HOME=$work
export KMP_AFFINITY=disabled # torch would ask which cores are where, which Wine 8 cannot say
rm -rf "$work" && mkdir -p "$work"
start_screen
trap '"$wine_sh" stop; kill $screen_pid' EXIT
WINEPREFIX=$work/wine WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=d' wine winecfg -v win10 2>/dev/null
WINEPREFIX=$work/wine wineserver -w
cp "$shared"/stand-ins/*.dll "$work/wine/drive_c/windows/system32/"
user=$work/wine/drive_c/users/$(id -un)
program="$user/AppData/Local/Programs/NPLM Keyboard"
profile=$user/AppData/Local/nplm-keyboard
shortcut="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/NPLM Keyboard.lnk"
cd "$work"

wine() { "$wine_sh" wine "$@"; }
nplm() { wine "$program/python.exe" -m nplm_keyboard "$@"; }
is_suggesting() { nplm anywhere status | grep -q 'are on'; }

step 'Install'
wine "$first" /S
writing past.txt
expect 'new words' nplm learn past.txt
expect Velmora wine cmd /c 'call "%LOCALAPPDATA%\Programs\NPLM Keyboard\bin\nplm-keyboard.cmd" suggest Velm'
expect sapi wine "$program/python.exe" -c "$PROBE"

step 'The editor suggests, from the Start menu'
wine start /unix "$shortcut" 'C:\letter.txt'
types_with_suggestions "$work/wine/drive_c/letter.txt"

step 'An upgrade waits for the editor to be closed'
! wine "$second" /S || fail 'it upgraded under an open editor'
soon focus letter.txt
close_editor

step 'Fine-tuning'
nplm fine-tune

step 'anywhere enable'
nplm anywhere enable
is_suggesting || fail 'the floating assistant is not running'

step 'Upgrade, while the floating assistant runs'
touch "$program/stale"
wine "$second" /S
[ ! -e "$program/stale" ] || fail 'the old version was not removed'
soon is_suggesting
expect Velmora nplm suggest 'Ask Velm'

step 'Remove'
wine "$program/uninstall.exe" /S
soon test ! -e "$shortcut"
sleep 5
[ ! -e "$program" ] || fail "left behind: $(find "$program")"
! wine reg query 'HKCU\Software\Microsoft\Windows\CurrentVersion' /s | grep 'NPLM Keyboard' || fail 'left in the registry'
grep -rqa Velmora "$profile" || fail 'the profile is gone'
echo "Passed. The screenshot is $work/editor.png"
