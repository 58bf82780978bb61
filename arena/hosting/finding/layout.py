"""What a program can depend on besides its files' contents."""

from collections.abc import Mapping
from dataclasses import dataclass, field

OUTPUT = ".arena"  # The folder of a working copy that holds what the arena adds.

ENVIRONMENT = "a virtual environment"
CACHE = "a cache or a build's output"
OUTWARD_LINK = "a link that leads out of its folder"
BROKEN_LINK = "a link that leads nowhere"
NEIGHBOUR = "among other people's bots, where a script is only itself; give the bot a folder of its own"
HIDDEN = "a hidden file, which a script never takes; rename it, or give the bot a folder of its own"
RESULTS = "a database of the arena's"


@dataclass(frozen=True)
class Layout:
    folders: list[str] = field(default_factory=list)  # Those that no file implies.
    links: Mapping[str, str] = field(default_factory=dict)  # To relative targets inside the snapshot.
    times: Mapping[str, int] = field(default_factory=dict)  # When each file was changed, in milliseconds.
    left_out: Mapping[str, str] = field(default_factory=dict)  # What each one is.
    sources: list[str] = field(default_factory=list)  # What a build starts from. Empty: nothing is compiled.
    parts: list[str] = field(default_factory=list)  # What else goes into that build.
    is_chosen: bool = False  # The files hold other programs too, so `sources` is part of the version.
    manifest: str = ""  # If set, it is read in place of bot.toml.
