"""A game's rules, and its page of the manual, as HTML."""

import re
from pathlib import Path, PurePath

from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.core import Game
from arena.core.words import rules_text

_SECTION = re.compile(r"^(?=## )", re.MULTILINE)


def rules_of(game: Game) -> Markup:
    text = rules_text(game).partition("\n")[2]  # The page has the title.
    for value in map(str, game.options.values()):
        if value.startswith(("/", "~/")):  # Where the organiser keeps a file is private.
            text = text.replace(value, PurePath(value).name)
    return _rendered(text)


def messages_of(game: str) -> Markup:
    """What a bot is sent, without the notes on the built-in bots. Empty for a plug-in game."""
    package = Path(__file__).resolve().parents[2]
    places = (package / "_bundled" / "rules", package.parent / "docs" / "games")  # Or an editable install.
    page = next((folder / f"{game}.md" for folder in places if (folder / f"{game}.md").is_file()), None)
    sections = _SECTION.split(page.read_text("utf-8"))[1:] if page else []
    return _rendered("".join(each for each in sections if "built-in bots" not in each.partition("\n")[0]))


def _rendered(markdown: str) -> Markup:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    for rule in ("link_open", "link_close"):  # They lead to pages of the manual that are not served.
        parser.add_render_rule(rule, lambda *_: "")
    parser.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return Markup(parser.render(markdown))
