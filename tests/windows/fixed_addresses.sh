# Starts the calling script again with no address randomisation, where the system allows that.
# Debian's Wine has no preloader by default, so a new process's heap now and then lies on a page
# that Windows keeps at 0x7ffe0000. That program then fails to start, and says nothing.
ADDR_NO_RANDOMIZE=0x40000
if ! ((0x$(</proc/self/personality) & ADDR_NO_RANDOMIZE)) && setarch -R true 2>/dev/null; then
    exec setarch -R "$BASH" "$0" "$@"
fi
