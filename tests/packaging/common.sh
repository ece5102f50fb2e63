# What both installers' tests share. The caller sets $work, and defines `nplm` to run the command.

project=$(realpath "$(dirname "$0")/../..")

step() { echo "== $*"; }

fail() { echo "Failed: $*" >&2; exit 1; }

# expect TEXT COMMAND...: the command succeeds, and prints the text.
expect() {
    local output
    output=$("${@:2}" 2>&1 </dev/null) && grep -qF -- "$1" <<<"$output" || fail "${*:2}: $output"
}

# soon COMMAND...: the limit only ends a test that would hang.
soon() {
    local deadline=$((SECONDS + 300))
    until "$@" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || { import -window root "$work/failure.png"; fail "$*"; }
        sleep 1
    done
}

start_screen() {
    local number
    read -r number < <(exec Xvfb -displayfd 1 -r -screen 0 1024x768x24 -nolisten tcp -noreset 2>/dev/null)
    screen_pid=$!
    export DISPLAY=:$number
    openbox &>/dev/null &
}

focus() { xdotool search --onlyvisible --name "$1" windowactivate --sync; }

# types_with_suggestions FILE: into the editor that has it open, which is then closed.
types_with_suggestions() {
    soon focus "$(basename "$1")"
    sleep 20 # the model loads in the background
    xdotool type --delay 150 'Thank you very '
    sleep 5
    import -window root "$work/editor.png"
    xdotool key --delay 1000 Tab ctrl+s
    soon grep -q 'Thank you very much' "$1"
}

close_editor() { xdotool key ctrl+q; }

# writing FILE: enough to fine-tune on, with a name that no model knows.
writing() {
    { echo 'We sailed to Velmora. They all love Velmora.'; head -c 10000 "$project/models/en/corpus/emails.txt"; } |
        head -n -1 >"$1"
}

fingerprint() { (cd "$1" && find . -type f -exec sha256sum {} + | sort); }

PROBE='
import os; os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnx, onnx_ir, onnxruntime, onnxruntime_genai, psutil, ssl, tokenizers, transformers
from PySide6.QtTextToSpeech import QTextToSpeech
print("speech:", *QTextToSpeech.availableEngines())'
