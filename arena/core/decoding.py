"""The one place where users' files become text."""


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, less any byte-order mark. Line endings stay. Empty if it is not text."""
    from charset_normalizer import from_bytes  # The games and the kit load with only the standard library.

    # The first encoding that fits is taken. Left to judge how a text looks, it garbles names and code.
    matches = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    )
    return str(matches.best() or "")
