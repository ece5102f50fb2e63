#!/usr/bin/env bash
# debian.sh PACKAGE [NEWER]: install, use, upgrade and remove it in a clean Debian 12. Needs root.
set -euo pipefail
# Its mounts and processes end with it.
[ $$ = 1 ] || exec unshare --mount --pid --fork --kill-child "$0" "$@"
. "$(dirname "$0")/common.sh"
work=$project/build/test-deb base=$project/build/bookworm
root=$work/root home=/home/typist
profile=$root$home/.local/share/nplm-keyboard

as_root() {
    env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"
}
apt() { as_root apt-get -qq -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "$@" >>"$work/apt.log"; }
as_typist() {
    as_root setpriv --reuid typist --regid typist --clear-groups env -C $home HOME=$home \
        DISPLAY="$DISPLAY" XDG_RUNTIME_DIR=$home DBUS_SESSION_BUS_ADDRESS=unix:path=$home/bus \
        QT_IM_MODULE="${input_method:-compose}" "$@"
}
nplm() { as_typist nplm-keyboard "$@"; }
is_selected() { [ "$(as_typist ibus engine)" = nplm-keyboard ]; }
has_ended() { ! LC_ALL=C grep -qsaE '[n]plm.keyboard.{0,12}ibus' "$root"/proc/[0-9]*/cmdline; }

step 'A clean system'
[ -d "$base" ] || { debootstrap --variant=minbase bookworm "$base.part" >/dev/null && mv "$base"{.part,}; }
rm -rf "$work" && mkdir -p "$work" && cp -a "$base" "$root"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
cp "$1" "$root/first.deb"
cp "${2:-$1}" "$root/second.deb"
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d" # start no services
as_root useradd --create-home typist
start_screen

step 'Install, with no other Python'
apt update
apt install /first.deb
[ ! -e "$root/usr/bin/python3" ] || fail 'the package brought in another Python'
writing "$root$home/past.txt"
expect 'new words' nplm learn past.txt
expect Velmora nplm suggest 'Ask Velm'
read -ra entry < <(sed -n 's/"//g; s/^Exec=\(.*\) %F/\1/p' "$root/usr/share/applications/nplm-keyboard.desktop")
expect speechd as_typist "${entry[0]}" -c "$PROBE"

step 'The editor suggests'
as_typist "${entry[@]}" letter.txt &
editor=$!
types_with_suggestions "$root$home/letter.txt"
close_editor
wait $editor

step 'Fine-tuning'
nplm fine-tune

step 'anywhere enable'
apt install ibus dbus
as_typist dbus-daemon --session --fork --address=unix:path=$home/bus
as_typist ibus-daemon --daemonize --panel=disable --emoji-extension=disable
soon as_typist ibus list-engine
expect nplm-keyboard as_typist ibus list-engine
nplm anywhere enable
is_selected || fail 'the engine is not selected'
as_typist ibus restart
sleep 5
soon is_selected
[ "$(as_typist ibus list-engine | grep -c nplm-keyboard)" = 1 ] || fail 'IBus lists it twice'
as_typist ibus exit
soon has_ended # it waits for IBus to come back, and tends the profile meanwhile

step 'Upgrade'
before=$(fingerprint "$profile")
apt install --reinstall /second.deb
[ "$(fingerprint "$profile")" = "$before" ] || fail 'upgrading changed the profile'
expect Velmora nplm suggest 'Ask Velm'

step 'Remove'
before=$(fingerprint "$profile")
apt purge nplm-keyboard
[ "$(fingerprint "$profile")" = "$before" ] || fail 'removing changed the profile'
left=$(find "$root" -xdev -name '*nplm*' -not -path "$root$home/*")
[ -z "$left" ] || fail "left behind: $left"
echo "Passed. The screenshot is $work/editor.png"
