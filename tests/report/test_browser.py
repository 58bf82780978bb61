"""The page in headless Chromium. The `visit` fixture fails a test on any error or request."""

import re

import pytest

import arena
from arena.core.records import labels_of
from arena.core.text import printable
from arena.games.registry import open_game
from arena.report.web.frames import tracks_of
from tests.report.pages import MARKUP, replays_in
from tests.support import ROOT

PHONE = {"viewport": {"width": 360, "height": 740}}

EVERY_FRAME = """() => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  const frames = [];
  document.querySelector("#to-start").click();
  do {
    frames.push([texts(".scene h2")[0], texts(".label b"), texts(".piece > b"), texts(".die-face").length]);
    document.querySelector("#to-next").click();
  } while (frames.length <= document.querySelector("#scrubber").max);
  return frames;
}"""
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def watch(visit, report, game, rest="", **options):
    replay = replays_in(report, game)[0]
    page = visit(report, f"#match={replay['id']}{rest}", **options)
    page.wait_for_selector(".scene")
    return page, replay


def move_of(page):
    return int(page.inner_text("#move-count").split("/")[0])


def open_table(page, name):
    page.click(f"nav a:text('{name}')")
    page.wait_for_selector(".page:not([hidden]) .heat-map a")
    return page.locator(".page:not([hidden])")


def outline(scene):
    pieces = [piece for row in scene.rows for piece in row.pieces]
    titles, dice = [piece.title for piece in pieces if piece.title], sum(len(piece.dice) for piece in pieces)
    return [scene.title, [row.label for row in scene.rows], titles, dice]


@pytest.mark.parametrize("game", ["FIKA", "Dicy Cards", "Dice Girls"])
def test_every_move_is_drawn_as_the_game_drew_it_for_the_spectator_and_a_seat(visit, report, db, game):
    page, replay = watch(visit, report, game, **PHONE)
    match = next(match for match in arena.read_matches(db=db) if match.id == replay["id"])
    tracks = tracks_of(open_game(match.table), match, list(map(printable, labels_of(match.entrants))))
    for viewer in (0, 2):
        page.locator("#viewers button").nth(viewer).click()
        assert page.evaluate(EVERY_FRAME) == [outline(moment.scene) for moment in tracks[viewer]]
        assert not page.evaluate(TOO_WIDE)
    assert f"{replay['names'][0]} {match.scores[0]}" in page.inner_text("#verdict")


def test_a_seat_sees_backs_where_the_spectator_sees_cards(visit, report):
    page, _ = watch(visit, report, "FIKA")
    assert page.locator(".piece.back").count() == 0
    page.keyboard.press("v")
    assert page.locator(".piece.back").count() == 6
    assert page.inner_text("#story .now").count("is dealt") == 1
    page.locator(".piece.card").first.hover()
    assert "Pays" in page.inner_text("#piece-help")


def test_keys_mouse_and_playing_move_through_a_match_and_the_address_follows(visit, report):
    page, _ = watch(visit, report, "FIKA", "&move=5&seat=1")
    last = int(page.get_attribute("#scrubber", "max"))
    assert move_of(page) == 5
    for key, move in (("ArrowRight", 6), ("End", last), ("ArrowRight", last), ("Home", 0), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        assert move_of(page) == move
    page.click("#scrubber")
    assert abs(move_of(page) - last / 2) <= 1
    page.click("#story li[data-move='2']")
    page.click("#to-previous")
    page.wait_for_url(re.compile(r"move=1&seat=1$"), wait_until="commit")
    scene = page.inner_text("#scene")
    page.reload()
    page.wait_for_selector(".scene")
    assert (move_of(page), page.inner_text("#scene")) == (1, scene)

    page.fill("#scrubber", str(last - 3))
    page.select_option("#speed", "200")
    page.focus("#scrubber")
    page.keyboard.press("Space")
    page.wait_for_selector("#verdict")
    assert (move_of(page), page.get_attribute("#toggle-play", "aria-label")) == (last, "Play")


def test_a_mangled_link_still_shows_something(visit, report):
    page, _ = watch(visit, report, "FIKA", "&move=99999&seat=banana")
    assert page.is_visible("#verdict")
    assert page.inner_text("#viewers [aria-pressed=true]") == "Spectator"
    for address, shown in (("#match=zzz", "#missing"), ("#table=constructor&pair=%", "#overview")):
        page.goto(report.as_uri() + address)
        page.wait_for_selector(shown)


def test_ratings_are_those_of_the_store_and_sort(visit, report, db):
    [board] = arena.read_ratings("fika", db=db)
    table = open_table(visit(report), "FIKA").locator(".ratings")
    names = [printable(row.bot) for row in board.ratings]
    assert table.locator("tbody th").all_text_contents() == names
    assert table.locator("tbody td:nth-child(6)").all_text_contents() == [
        f"{r.mu:.2f}" for r in board.ratings
    ]
    for reverse in (True, False):
        table.get_by_role("button", name="Lost").click()
        lost = table.locator("tbody td:nth-child(11)").all_text_contents()
        assert list(map(int, lost)) == sorted((row.losses for row in board.ratings), reverse=reverse)


def test_every_cell_of_the_heat_map_leads_to_its_pairs_matches(visit, report, db):
    [board], matches = arena.read_ratings("fika", db=db), list(arena.read_matches("fika", db=db))
    page = visit(report)
    section = open_table(page, "FIKA")
    assert section.locator(".history .named").count() == 3
    for cell, pair in zip(section.locator(".heat-map a").all(), board.head_to_head, strict=True):
        cell.click()
        section.locator(f"[data-pair='{cell.get_attribute('data-pair')}'][aria-current]").wait_for()
        assert int(cell.inner_text()) == pytest.approx(100 * pair.score, abs=0.5)
        assert f"ahead in {pair.wins}, level in {pair.draws}" in section.locator(".pair").inner_text()
        theirs = {match.id[:10] for match in matches if set(match.entrants) == {pair.bot, pair.opponent}}
        assert set(section.locator(".pair li code").all_text_contents()) == theirs
    page.keyboard.press("ArrowUp")
    assert page.locator(":focus").get_attribute("data-pair") == "0-1"
    section.locator(".pair a").first.click()
    page.wait_for_selector(".scene")
    assert printable(pair.bot.name) in page.inner_text("#match-title")


def test_names_stay_text_and_fit_a_phone_in_the_dark(visit, report):
    page = visit(report, color_scheme="dark", **PHONE)
    for name in ("Overview", "FIKA", "Replays"):
        page.click(f"nav a:text('{name}')")
        page.wait_for_selector(f"nav a[aria-current=page]:text('{name}')")
        text = page.inner_text("main")
        assert MARKUP in text
        assert "bidi\\u202e\\x1b[31m" in text
        assert not page.evaluate(TOO_WIDE)
    assert page.locator("img").count() == 0
    page.fill("#replay-filter", "dicy ADA")
    assert page.locator("#replay-list a").count() == len(replays_in(report, "Dicy"))
    paper = "getComputedStyle(document.body).backgroundColor"
    dark = page.evaluate(paper)
    page.click("#theme")
    assert int(re.findall(r"\d+", dark)[0]) < 50 < 200 < int(re.findall(r"\d+", page.evaluate(paper))[0])


def test_the_tables_can_be_read_without_scripts(visit, report):
    page = visit(report, java_script_enabled=False)
    assert page.locator(".ratings:visible").count() == 3


def test_a_plug_in_is_drawn_without_any_work_and_its_ratings_outlive_it(visit, desk):
    desk.write("site/outbid-1.dist-info/METADATA", "Name: outbid\nVersion: 1\n")
    desk.write("site/outbid-1.dist-info/entry_points.txt", "[arena.games]\noutbid = outbid:Outbid\n")
    desk.write("site/outbid.py", (ROOT / "examples/outbid/outbid.py").read_text())
    installed = {"PYTHONPATH": str(desk.path / "site")}
    desk.run("tournament", "--game", "outbid", "--rounds", 1, "--jobs", 1, env=installed)
    desk.run("report", "--out", "page.html", env=installed)
    page, _ = watch(visit, desk.path / "page.html", "", "&move=1&seat=0")
    assert "prize" in page.locator(".label b").all_text_contents()
    assert "{" not in page.inner_text(".stage")

    assert "replays of outbid are left out" in desk.run("report", "--out", "page.html").stderr
    assert "greedy" in open_table(visit(desk.path / "page.html"), "outbid").inner_text()
