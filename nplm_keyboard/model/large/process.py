"""The model's process. It sleeps on its input between requests, and ends when that closes."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from nplm_keyboard.model.large.messages import Request, receive, send, surprises
from nplm_keyboard.model.large.transformer import STRIDE, Transformer


def answer(transformer: Transformer, request: Request) -> bytes:
    if not request.context:
        transformer.forget()
    elif not request.is_guess or transformer.unread(request.context) <= STRIDE:
        logits = transformer.advance(request.context, request.paths)
        if logits is not None:
            return surprises(logits).tobytes()
    return b""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if sys.platform != "win32":  # where it is started so
        os.nice(5)  # on one core, a list that is due must not queue behind a pass
    with suppress(OSError):  # when Linux runs out of memory, this goes before anyone's work
        Path("/proc/self/oom_score_adj").write_text("1000")
    transformer = Transformer(Path(sys.argv[1]))
    with (
        suppress(EOFError, BrokenPipeError),
        open(sys.stdout.fileno(), "wb", closefd=False) as output,
    ):
        send(output, b"")
        while True:
            request = msgspec.msgpack.decode(receive(sys.stdin.buffer), type=Request)
            send(output, answer(transformer, request))


if __name__ == "__main__":
    main()
