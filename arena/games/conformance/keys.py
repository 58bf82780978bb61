"""The check that a person can touch the pieces that an action names."""

from collections import Counter
from collections.abc import Sequence

from arena.core import Action, Game, Piece, View
from arena.games.conformance.findings import require


def check_keys(game: Game, decision: str, actions: Sequence[Action], view: View) -> None:
    if not any(found := [game.keys(decision, action, view) for action in actions]):
        return
    scene = game.draw(view, (), [f"seat {seat}" for seat in range(game.players)])
    drawn = Counter(piece.key for row in scene.rows for piece in row.pieces if piece.key)
    for action, keys in zip(actions, found, strict=True):
        named = [each.key if isinstance(each, Piece) else each for each in keys]
        is_list = isinstance(keys, list | tuple) and all(isinstance(key, str) and key for key in named)
        require(is_list, "presentation", f"`keys` of {action} must be a list of keys, or of Pieces with keys")
        lacking = Counter(each for each in keys if isinstance(each, str)) - drawn
        message = f"`keys` of {action} has {list(lacking)}, and `draw` shows too few pieces with such a key"
        require(not lacking, "presentation", message)
