"""A balance and stored results by card, for the terminal."""

from collections.abc import Sequence
from math import ceil, floor

from arena.core.text import counted, printable
from arena.games.dice_girls import DiceGirls
from arena.ratings.intervals import Interval
from arena.tools.decks.balance import Balance
from arena.tools.decks.figures import Row, widened
from arena.tools.decks.stored import StoredCards
from arena.tools.decks.verdicts import POOR_ALONE
from arena.views.text import grid, percent, span, wrapped

VERDICTS = ("strong", "weak", "dead")
MOST_TEAMS = 12


def balance_text(balance: Balance) -> str:
    variants = list(balance.seats)
    headers = ["card", "verdict", *variants, "played"]
    rows = (
        (row["name"], row["verdict"], *(score_text(row[v]) for v in variants), whole(row["basic"]["played"]))
        for row in best_first(balance)
    )
    parts = [
        grid(headers, rows, left=["card"]),
        wrapped(
            "These are scores, with 95% ranges. In basic and draft, they are those of whoever holds the "
            "card, and `played` is how often a hand of basic plays it."
            + " In three-set, the best line-up with it meets the best without it."
            * bool(balance.teams),
        ).replace("\n  ", "\n"),
    ]
    parts += [wrapped(f"{row['name']}: {row['verdict']}. {row['reason']}") for row in remarkable(balance)]
    if balance.teams:
        parts.append(_teams_grid("best teams, in order of play (* best line-up)", balance.teams))
    seats = ((v, percent(row["score"]), span(row["interval"]), edge(row)) for v, row in balance.seats.items())
    parts.append(grid(("variant", "first seat", "95% range", "edge"), seats, left=["variant", "edge"]))
    parts.append(
        wrapped(f"{headline(balance)}\nRepeat with --matches {balance.matches} --seed {balance.seed}")
    )
    return "\n\n".join(parts)


def best_first(balance: Balance) -> list[Row]:
    return sorted(balance.cards, key=lambda row: -(row["basic"]["score"] or 0))


def remarkable(balance: Balance) -> list[Row]:
    """The flagged cards, and then those that only their teams save."""
    flagged = [row for word in VERDICTS for row in best_first(balance) if row["verdict"] == word]
    return flagged + [row for row in best_first(balance) if row["reason"].startswith(POOR_ALONE)]


def headline(balance: Balance) -> str:
    counts = {word: sum(row["verdict"] == word for row in balance.cards) for word in VERDICTS}
    found = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    return f"Of {len(balance.cards)} cards, {found or 'none is shown to be strong, weak or dead'}."


def edge(seat: Row) -> str:
    low, high = widened(seat, len(DiceGirls.info.variants))
    return "the first seat" if low > 0.5 else "the second seat" if high < 0.5 else "none shown"


def stored_text(found: StoredCards) -> str:
    parts = []
    for deck in dict.fromkeys(row["deck"] for row in found.cards):
        for variant in DiceGirls.info.variants:
            held = [
                (row["name"], row[variant]) for row in found.cards if row["deck"] == deck and variant in row
            ]
            held.sort(key=lambda card: (-card[1]["matches"] * (variant == "three-set"), -card[1]["score"]))
            cells = [
                (
                    name,
                    f"{row['matches']:,}",
                    whole(row["played"]),
                    percent(row["score"]),
                    span(row["interval"]),
                )
                for name, row in held
            ]
            if cells:
                table = grid(("card", "held", "played", "score", "95% range"), cells, left=["card"])
                parts.append(f"dice-girls {variant}, deck={printable(found.shown[deck])}\n{table}")
            teams = [row for row in found.teams if row["deck"] == deck and variant == "three-set"]
            if teams:
                parts.append(_teams_grid("team, in its usual order (the spare last)", teams[:MOST_TEAMS]))
            if len(teams) > MOST_TEAMS:
                parts.append(f"--format json has {counted(len(teams) - MOST_TEAMS, 'more team')}.")
    return "\n\n".join(parts)


def card_lines(cards: Sequence[Row]) -> list[Row]:
    """For a spreadsheet: a line for each card in each variant, and a number in each cell."""
    lines = []
    for card in cards:
        about: Row = {key: card[key] for key in ("name", "deck", "verdict") if key in card}
        for variant in [variant for variant in DiceGirls.info.variants if variant in card]:
            row = card[variant]
            low, high = row["interval"] or (None, None)
            figures = {"score": row["score"], "low": low, "high": high, "played": row.get("played")}
            lines.append({**about, "variant": variant, "matches": row["matches"], **figures})
    return lines


def whole(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def score_text(row: Row) -> str:
    if row["score"] is None:
        return "-"
    low, high = row["interval"]
    return f"{row['score']:.0%} ({floor(100 * low)}-{ceil(100 * high)})"


def lead_span(interval: Interval | None) -> str:
    if interval is None:
        return "-"
    return f"{floor(10 * interval[0]) / 10:+.1f} to {ceil(10 * interval[1]) / 10:+.1f}"


def _teams_grid(title: str, teams: Sequence[Row]) -> str:
    cells = (
        (
            ", ".join(row["cards"]) + " *" * row.get("in_best", False),
            f"{row['sets']:,}",
            f"{row['lead']:+.1f}",
            lead_span(row["lead_interval"]),
        )
        for row in teams
    )
    return grid((title, "sets", "pips a set", "95% range"), cells, left=[title])
