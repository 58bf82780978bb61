"""Comparisons and tunings: their plans, and which unrated matches are theirs."""

from collections.abc import Sequence
from dataclasses import asdict

from orjson import loads

from arena.records.access import Access
from arena.records.experiment import Experiment
from arena.records.limits import Limits
from arena.records.matches import Entrant, Match, MatchSummary, RunKind
from arena.records.params import Param
from arena.records.tournament import now
from arena.store.bots import storable_path
from arena.store.database import Store, to_json
from arena.store.matches import SUMMARY_COLUMNS, summary_of
from arena.store.tournaments import access_of, access_row, load_tables, save_table

_COLUMNS = ("kind", "seed", "created", "finished")


def save_experiment(store: Store, experiment: Experiment) -> None:
    plan = {
        "rounds": experiment.rounds,
        "limits": asdict(experiment.limits),
        "access": access_row(experiment.access),
        "require": experiment.require,
        "margin": experiment.margin,
        "bots": list(map(list, experiment.bots)),
        "against": list(map(list, experiment.against)),
        "params": {name: list(param) for name, param in experiment.params.items()},
        "typed": storable_path(experiment.typed),
    }
    row = {column: getattr(experiment, column) for column in _COLUMNS}
    with store.writing():
        save_table(store, experiment.table)
        row |= {"table_id": experiment.table.id, "plan": to_json(plan)}
        if experiment.id:
            store.table("experiments").update(experiment.id, row)
        else:
            experiment.id = store.table("experiments").insert(row).last_rowid or 0


def finish_experiment(store: Store, experiment: Experiment) -> None:
    experiment.finished = now()
    with store.writing():
        store.table("experiments").update(experiment.id, {"finished": experiment.finished})


def unfinished_experiments(store: Store) -> list[Experiment]:
    tables, found = load_tables(store), []
    for row in store.rows("SELECT * FROM experiments WHERE finished IS NULL ORDER BY id"):
        plan = loads(row["plan"])
        plan["limits"] = Limits(**plan["limits"])
        plan["access"] = access_of(plan["access"])
        plan["params"] = {name: Param(*param) for name, param in plan["params"].items()}
        plan |= {role: list(map(Entrant._make, plan[role])) for role in ("bots", "against")}
        columns = {column: row[column] for column in ("id", *_COLUMNS)}
        found.append(Experiment(table=tables[row["table_id"]], **columns, **plan))
    return found


def own_matches(store: Store, experiment: int, matches: Sequence[Match]) -> None:
    store.execute(
        "UPDATE matches SET experiment = ? WHERE id IN (SELECT value FROM json_each(?))",
        [experiment, to_json([match.id for match in matches])],
    )


def access_of_experiment(store: Store, match: Match) -> Access:
    """That of the experiment that played the match, if any did."""
    plan = store.value(
        "SELECT plan FROM experiments WHERE id = (SELECT experiment FROM matches WHERE id = ?)", match.id
    )
    return access_of(loads(plan)["access"]) if plan else Access()


def played_in(store: Store, experiment: int, kind: RunKind, rounds: range) -> list[MatchSummary]:
    rows = store.rows(
        f"""SELECT {SUMMARY_COLUMNS} FROM matches
            WHERE tournament IS NULL AND round >= ? AND round < ? AND experiment = ? AND kind = ?""",
        [rounds.start, rounds.stop, experiment, kind],
    )
    return list(map(summary_of, rows))


def rounds_compared(store: Store, experiment: int) -> int:
    last = "SELECT max(round) FROM matches WHERE tournament IS NULL AND kind = 'compare' AND experiment = ?"
    return int(store.value(f"SELECT coalesce(({last}) + 1, 0)", experiment))
