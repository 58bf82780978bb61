"""Bytes in, lines out, in bounded memory."""

from codecs import BOM_UTF8

from arena.hosting.wire.codec import BadLine, quote

_OPENING_BRACE = ord("{")


class LineReader:
    """Passes over blank lines, line endings and byte-order marks. Feed it only when it has no line."""

    __slots__ = ("_limit", "unfinished")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self.unfinished = b""

    def feed(self, data: bytes) -> None:
        self.unfinished += data

    def sole_line(self, data: bytes) -> bytes | None:
        """For an empty reader: `data` itself if it is just one short line of an object. Else it is fed."""
        if data.find(b"\n", 0, self._limit) == len(data) - 1 > 0 and data[0] == _OPENING_BRACE:
            return data.rstrip()
        self.feed(data)
        return None

    def next_line(self) -> bytes | None:
        """The next line that is not blank, or None if more bytes are needed."""
        while self.unfinished:
            line, newline, rest = self.unfinished.partition(b"\n")
            if len(line) > self._limit:
                raise BadLine(
                    "malformed",
                    f"wrote a line of more than {self._limit:,} bytes, starting {quote(line[:40])}; "
                    "keep replies short, end each with a newline, and print anything else to stderr",
                )
            if not newline:
                break
            self.unfinished = rest.lstrip(b"\n")
            if line := line.removeprefix(BOM_UTF8).strip():
                return line
        return None
