"""What passes between a program and its model's process: one answer for each request."""

import struct
from typing import IO

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from nplm_keyboard.system.arrays import Floats

Tokens = tuple[int, ...]
#: (rows, tokens): minus the log of each probability, in tenths.
Surprises = NDArray[np.uint8]
MAX_CONTEXT, MAX_PATHS = 640, 16

_LENGTH = struct.Struct("<I")
_STEPS_A_NAT = 10
_PROBABILITIES = np.exp(np.arange(256, dtype=np.float32) / -_STEPS_A_NAT)


class Request(Struct, frozen=True):
    """It is answered by `Surprises`, or by nothing if it must be sent again to be finished."""

    context: Tokens  # empty, to have the process forget all text
    paths: tuple[Tokens, ...] = ()
    #: A guess is dropped if it would cost the cache that the next key needs.
    is_guess: bool = False


def send(stream: IO[bytes], data: bytes) -> None:
    stream.write(_LENGTH.pack(len(data)) + data)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    def exactly(size: int) -> bytes:
        if len(data := stream.read(size)) < size:
            raise EOFError
        return data

    return exactly(*_LENGTH.unpack(exactly(_LENGTH.size)))


def surprises(logits: Floats) -> Surprises:
    gaps = logits.max(-1, keepdims=True) - logits
    gaps += np.log(np.exp(-gaps).sum(-1, keepdims=True))
    steps: Surprises = np.minimum(gaps * _STEPS_A_NAT + 0.5, 255).astype(np.uint8)
    return steps


def probabilities(row: Surprises) -> Floats:
    return _PROBABILITIES.take(row)
