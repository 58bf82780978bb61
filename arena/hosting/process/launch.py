"""How to start one bot."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.core.text import printable
from arena.hosting.sandbox.policy import SEEN_CODE_FOLDER, Policy
from arena.records.matches import Entrant

JAVA_NOTICE = re.compile(r"Picked up JAVA_TOOL_OPTIONS: .*\n?")  # The arena's doing, and not the bot's.


@dataclass(frozen=True)
class Launch:
    """All that it takes to start one bot for one game on this machine."""

    entrant: Entrant
    command: Sequence[str]
    folder: str
    environment: Mapping[str, str] = field(repr=False)
    authors_folder: str  # Shown in place of `folder` in tracebacks.
    is_script: bool
    is_python: bool
    policy: Policy | None  # None: it is trusted.
    subject: str = ""  # The file or command that a failure names.
    left_out: Mapping[str, str] = field(
        default_factory=dict, repr=False
    )  # Of its snapshot, and what each is.
    trust_name: str = ""  # What --trust would call it. Empty for a bot that cannot be trusted.

    def readable(self, output: bytes | bytearray) -> str:
        """A bot's stderr as harmless text, with the author's own paths."""
        ours = re.escape(self.folder + "/") + (f"|{SEEN_CODE_FOLDER}/" if self.policy else "")
        text = JAVA_NOTICE.sub("", output.decode(errors="replace").replace("\r\n", "\n"))
        return printable(re.sub(ours, lambda _: self.authors_folder + "/", text), keep="\n\t")
