"""The page in headless Chromium. The `visit` fixture fails a test on any error or request."""

import re
import shutil

import pytest

import arena
from arena.core.text import printable
from arena.games.registry import open_game
from arena.store.database import open_store
from arena.store.matches import save_matches
from arena.store.tournaments import save_table
from arena.tools.report import write_report
from arena.views.web.frames import frames_of
from tests.support import ROOT
from tests.tools.report.matches import forfeit_won_by_the_stand_in, played
from tests.tools.report.pages import MARKUP, STUDENTS, Tab, replays_in

PHONE = {"viewport": {"width": 360, "height": 740}}

EVERY_FRAME = """() => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  const frames = [];
  document.body.style.display = "none";  // Laying each frame out would take most of the time.
  document.querySelector("#to-start").click();
  do {
    frames.push([texts(".scene h2")[0], texts(".label b"), texts(".piece > b"), texts(".die-face").length]);
    document.querySelector("#to-next").click();
  } while (frames.length <= document.querySelector("#scrubber").max);
  document.body.style.display = "";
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
    tracks = frames_of(
        open_game(match.table), match, [name.removeprefix("…") for name in replay["short"]]
    ).tracks
    for viewer in (0, 2):
        page.locator("#viewers button").nth(viewer).click()
        assert page.evaluate(EVERY_FRAME) == [outline(moment.scene) for moment in tracks[viewer]]
        assert not page.evaluate(TOO_WIDE)
    assert f"{replay['short'][0].removeprefix('…')} {match.scores[0]}" in page.inner_text("#verdict")


def test_a_seat_sees_backs_where_the_spectator_sees_cards(visit, report):
    page, _ = watch(visit, report, "FIKA")
    assert page.locator(".piece.back").count() == 0
    page.keyboard.press("v")
    assert page.locator(".piece.back").count() == 6
    assert page.inner_text("#story .now").count("is dealt") == 1
    page.locator(".piece.card").first.hover()
    assert "Pays" in page.inner_text("#piece-help")
    page.mouse.move(0, 0)
    page.locator("#piece-help").wait_for(state="hidden")
    page.locator(".piece.card").first.focus()
    assert page.is_visible("#piece-help")
    page.keyboard.press("Escape")
    assert page.is_hidden("#piece-help")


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
    assert table.locator("tbody th").all_inner_texts() == names
    assert table.locator("tbody td:nth-child(6)").all_text_contents() == [
        f"{r.mu:.2f}" for r in board.ratings
    ]
    for reverse in (True, False):
        table.get_by_role("button", name="Lost").click()
        lost = table.locator("tbody td:nth-child(13)").all_text_contents()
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
    assert MARKUP in page.text_content("#overview")
    for name in ("Overview", "FIKA", "Replays"):
        page.click(f"nav a:text('{name}')")
        page.wait_for_selector(f"nav a[aria-current=page]:text('{name}')")
        text = page.inner_text("main")
        assert MARKUP[:14] in text
        assert "bidi\\u202e\\x1b" in text
        assert not page.evaluate(TOO_WIDE)
    assert page.locator("img").count() == 0
    for typed in ("dicy ADA", "dicy-cards", "3 players", "Variant D"):
        page.fill("#replay-filter", typed)
        assert page.locator("#replay-list a").count() == len(replays_in(report, "Dicy")) > 0
    paper = "getComputedStyle(document.body).backgroundColor"
    dark = page.evaluate(paper)
    page.click("#theme")
    assert int(re.findall(r"\d+", dark)[0]) < 50 < 200 < int(re.findall(r"\d+", page.evaluate(paper))[0])


def test_the_tables_can_be_read_without_scripts(browser, report):
    page = Tab(browser.new_page(java_script_enabled=False)).open(report, "")
    assert page.locator(".ratings:visible").count() == 3


def test_a_plug_in_is_drawn_without_any_work_and_its_ratings_outlive_it(visit, desk):
    desk.write("plugin/outbid-1.dist-info/METADATA", "Name: outbid\nVersion: 1\n")
    desk.write("plugin/outbid-1.dist-info/entry_points.txt", "[arena.games]\noutbid = outbid:Outbid\n")
    desk.write("plugin/outbid.py", (ROOT / "examples/outbid/outbid.py").read_text())
    installed = {"PYTHONPATH": str(desk.path / "plugin")}
    desk.run("tournament", "--game", "outbid", "--rounds", 1, "--jobs", 1, env=installed)
    desk.run("report", "--out", "page.html", env=installed)
    page, _ = watch(visit, desk.path / "page.html", "", "&move=1&seat=0")
    assert "prize" in page.locator(".label b").all_text_contents()
    assert "{" not in page.inner_text(".stage")

    assert "replays of outbid are left out" in desk.run("report", "--out", "page.html").stderr
    assert "greedy" in open_table(visit(desk.path / "page.html"), "outbid").inner_text()


CUT_OR_TINY = """() => [...document.querySelectorAll(".page:not([hidden]) *")].filter((node) => {
  const hasText = [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  if (!hasText || !node.checkVisibility()) return false;
  const { fontSize, overflowY } = getComputedStyle(node);
  const cut = node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;
  return parseFloat(fontSize) < 12 || (cut && overflowY !== "visible" && !node.closest("svg"));
}).map((node) => node.outerHTML)"""
HINT = "(node) => getComputedStyle(node, '::before').content"
ON_SCREEN = """(node) => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
  return node.contains(onTop) && right <= innerWidth;
}"""


def test_long_names_are_told_apart_and_stay_as_a_table_scrolls_on_a_phone(visit, crowd):
    page = visit(crowd.with_suffix(".html"), **PHONE)
    assert page.evaluate(CUT_OR_TINY) == []
    section = open_table(page, "FIKA")
    assert page.evaluate(CUT_OR_TINY) == []
    expected = {"Ana María", *(f"…student_{number:02}" for number in range(1, 17))}
    for selector in (".ratings tbody th", ".heat-map tbody th", ".heat-map thead th", ".tall tbody th"):
        assert {
            text.lstrip("0123456789").strip() for text in section.locator(selector).all_inner_texts()
        } == expected
    assert len(set(section.locator(".history .series text").all_text_contents())) == 4
    for scroller in (".scroll:has(.ratings)", ".heat-map"):
        assert "more" in section.locator(scroller).evaluate(HINT)
        section.locator(scroller).evaluate("(node) => { node.scrollIntoView(); node.scrollLeft = 9999; }")
        section.locator(f"{scroller}:not([data-more])").wait_for()
        assert section.locator(scroller).evaluate("(node) => node.scrollLeft") > 100
        assert section.locator(f"{scroller} tbody th").first.evaluate(ON_SCREEN)


def test_the_mean_place_is_whole_and_a_missed_table_earns_nothing(visit, crowd):
    page = visit(crowd.with_suffix(".html"), viewport={"width": 1280, "height": 2000})
    assert page.locator(".across tbody td").first.evaluate(ON_SCREEN)
    names = page.locator(".across tbody th").all_inner_texts()
    assert set(names[:3]) == set(STUDENTS[:3])
    [place] = (
        place
        for board in arena.read_ratings(db=crowd)
        for place, row in enumerate(board.ratings, 1)
        if row.bot == "visitor"
    )
    mean = page.locator(".across tbody td:nth-child(2)").nth(names.index("visitor")).inner_text()
    assert mean == f"{(place + 3 * 19) / 4:.1f}"


# The viewer rewrites the address on a timer, which here fires between Back and its `hashchange`.
BACK_AS_A_TIMER_FIRES = """() => {
  const real = setTimeout;
  window.setTimeout = (work) => addEventListener("popstate", work, { once: true });
  document.querySelector("#to-next").click();
  window.setTimeout = real;
  history.back();
}"""


def test_back_and_reload_keep_the_place_and_the_theme(visit, crowd):
    page = visit(crowd.with_suffix(".html"), color_scheme="light")
    page.click("#theme")
    section = open_table(page, "FIKA")
    section.locator(".heat-map .watchable").first.click()
    link = section.locator(".pair li a").first
    height = link.evaluate("(link) => (link.scrollIntoView(), link.click(), scrollY)")
    assert height > 300
    page.wait_for_url(re.compile("move=0$"), wait_until="commit")
    for leave in (lambda: page.evaluate(BACK_AS_A_TIMER_FIRES), page.reload):
        leave()
        page.wait_for_function("(height) => scrollY === height", arg=height)
        assert section.locator(".pair").is_visible()
    assert page.evaluate("document.documentElement.style.colorScheme") == "dark"
    press = """(node, altKey) => node.dispatchEvent(
        new KeyboardEvent("keydown", { key: "ArrowLeft", altKey, bubbles: true, cancelable: true }))"""
    assert [section.locator(".heat-map a").first.evaluate(press, alt) for alt in (True, False)] == [
        True,
        False,
    ]


def test_the_filter_forgives_accents(visit, crowd):
    page = visit(crowd.with_suffix(".html"), "#replays")
    page.fill("#replay-filter", "ANA Maria")
    theirs = [each for each in replays_in(crowd.with_suffix(".html")) if "Ana María" in each["names"]]
    assert page.locator("#replay-list a").count() == len(theirs) > 0


@pytest.mark.parametrize(("game", "term"), [("FIKA", "Tie-break"), ("Dicy", "Frozen"), ("Dice Girls", "MIX")])
def test_a_replay_explains_its_game_and_can_be_read_on_a_phone(visit, report, game, term):
    page, _ = watch(visit, report, game, **PHONE)
    assert term in page.locator("#guide dt").all_inner_texts()
    for move in ("0", "9", "30"):
        page.fill("#scrubber", move)
        assert page.evaluate(CUT_OR_TINY) == []
    page.locator("#story").scroll_into_view_if_needed()
    page.keyboard.press("End")
    assert page.locator("#verdict").evaluate(ON_SCREEN)


BROKEN_WORDS = """() => [...document.querySelectorAll(".piece > :is(b, small)")]
  .flatMap(({ firstChild: text }) => [...text.data.matchAll(/\\w+/g)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String))"""


def test_no_word_of_a_fika_card_breaks_on_the_narrowest_phone(visit, report):
    page, _ = watch(visit, report, "FIKA", viewport={"width": 320, "height": 640})
    for move in ("15", "25", "35"):
        page.fill("#scrubber", move)
        assert page.evaluate(BROKEN_WORDS) == []


def test_a_seat_is_not_shown_what_is_to_come_and_the_keys_work_everywhere(visit, report):
    page, _ = watch(visit, report, "FIKA", "&move=4&seat=1")
    assert page.locator("#story li:visible").last.get_attribute("data-move") == "4"
    page.focus("#speed")
    page.keyboard.press("ArrowRight")
    assert (move_of(page), page.input_value("#speed")) == (5, "1200")
    page.focus("#story [tabindex='0']")
    for key, move in (("ArrowDown", 6), ("ArrowUp", 5), ("v", 5), ("ArrowUp", 4)):
        page.keyboard.press(key)
        assert (move_of(page), page.get_attribute(":focus", "data-move")) == (move, str(move))
    assert page.locator("#story .later:visible").count() > 10


def test_a_forfeit_is_found_marked_and_has_one_winner(visit, db, tmp_path, few):
    copy, file = shutil.copy(db, tmp_path / "copy.db"), tmp_path / "page.html"
    four, two = forfeit_won_by_the_stand_in("dicy-cards", "A"), played("fika", faults={1: 3})
    with open_store(copy) as store:
        for match in (four, two):
            save_table(store, match.table)
        save_matches(store, [four, two])
    write_report(file, db=copy, say=pytest.fail, game="fika", matches=[four.id, two.id], logs=True)
    page = visit(file, "#replays")
    page.fill("#replay-filter", "fault")
    assert page.locator("#replay-list a").count() == 2
    page.goto(f"{file.as_uri()}#match={four.id}&move=999")
    page.wait_for_selector("#verdict")
    assert page.inner_text("#verdict").startswith(f"{four.bots[four.ranks.index(0)]} wins")
    assert page.inner_text("#viewer").count(" wins") == 1
    assert page.inner_text("#story [data-fault]").startswith("ben crashed at its decision 2, and ranks last")
    assert "stand-in for ben" in page.locator(".label b").all_inner_texts()
    page.goto(f"{file.as_uri()}#match={two.id}&move=999")
    page.wait_for_selector("#verdict:text('ana wins by forfeit, because ben crashed at its decision 3')")
    assert "and forfeits. It was asked:" in page.inner_text("#story .now[data-fault]")
    page.click("#match-about a:text('log of the fault by ben')")
    assert page.inner_text("#logs details[open] summary").endswith(f"crash in match {two.id[:10]}")
