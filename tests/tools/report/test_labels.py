"""Versions and decks are called what their user called them, but a label reaches no student."""

import re

from arena.games.registry import make_table
from arena.records.matches import Entrant
from arena.store.database import open_store
from arena.store.labels import save_label
from arena.store.matches import read_matches
from arena.tools.report import sample, write_feedback, write_report
from arena.views.web.captions import caption_of
from tests.tools.report.pages import everything_in, replays_in


def test_a_label_is_in_the_report_and_in_no_feedback_page(course, tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "MOST_SAMPLED", 4)
    db = tmp_path / "arena.db"
    with open_store(course.path / course.db) as store:
        store.execute("VACUUM INTO ?", [str(db)])
    with open_store(db) as store, store.writing():
        match = next(each for each in read_matches(store) if "cy" in each.bots)
        save_label(store, Entrant(*match.entrants[match.bots.index("cy")]), "copied")
    write_report(report := tmp_path / "all.html", db=db, say=print, matches=[match.id], logs=True)
    assert "cy@copied" in replays_in(report)[0]["names"] and "cy@copied" in replays_in(report)[0]["verdict"]
    assert set(re.findall(r"<summary>(cy@\w+)", report.read_text())) == {"cy@copied"}
    pages = write_feedback(
        tmp_path / "pages", db=db, say=print, unhide=["secret-weak", "secret-strong"]
    ).pages
    assert replays_in(tmp_path / "pages/cy.html")
    assert not any("copied" in everything_in(page) for page in pages)


def test_a_caption_names_the_deck():
    assert "deck built-in" in caption_of(make_table("dice-girls")).settings
