"""Where the letters lie on a keyboard."""

from collections.abc import Sequence


def next_keys(key_rows: Sequence[str]) -> dict[str, str]:
    """The keys around each key."""
    places = {key: (y, x + y / 3) for y, row in enumerate(key_rows) for x, key in enumerate(row)}
    return {
        key: "".join(
            k for k, (v, u) in places.items() if k != key and abs(y - v) + abs(x - u) < 1.7
        )
        for key, (y, x) in places.items()
    }
