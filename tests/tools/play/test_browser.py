"""The page for playing, in Chromium."""

import pytest

from tests.tools.play.tables import PLAY_OUT, Player, wish
from tests.tools.report.conftest import browser  # noqa: F401

MOVE = "button[data-move]"


@pytest.fixture
def visit(server, browser):  # noqa: F811
    """Opens the page, after starting any match. A test also fails on any script error."""
    pages, trouble = [], []

    def visit(*table, address="", **options):
        if table:
            Player(server).start(wish(*table))
        pages.append(page := browser.new_page(**{"reduced_motion": "reduce", **options}))
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(server.address + address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert trouble == []


def turn_of(server):
    return Player(server).wait()["turn"]


def asked(page, words):
    page.locator("#prompt.asking #question", has_text=words).wait_for()


def play_out(server, page):
    assert page.evaluate(PLAY_OUT) > 5
    assert page.get_attribute("[data-result]", "data-result") in [match.id for match in server.desk.matches()]
    assert not page.locator(MOVE).count()


def test_fika_is_played_to_its_end_on_a_phone_with_no_motion_and_its_scoring_explained(server, visit):
    page = visit("fika", "standard", "plain", viewport={"width": 320, "height": 640})
    play_out(server, page)
    assert page.evaluate("[document.documentElement.scrollWidth, document.getAnimations().length]") == [
        320,
        0,
    ]
    page.click("#caption >> text=See the scoring")
    assert "You earn " in page.inner_text("#reasons") and page.locator("#scored .card").count() >= 5


def test_from_the_lobby_through_a_game_without_keys_to_its_review_and_on_from_there(server, visit):
    page = visit(address="/play#new")
    page.check("#game-quick")
    page.select_option("#rival-0", "graded")
    page.select_option("#level-0", "1")
    page.select_option("#rival-0", "<b>bold")
    page.select_option("#seat", "1")
    page.click("#start")
    page.locator("#match-title", has_text="<b>bold v You").wait_for()
    page.wait_for_selector(MOVE)
    page.click("#ask-hint")
    page.wait_for_selector("#hint li")
    assert page.locator(f"{MOVE}[data-hinted]").count() == 1
    assert page.evaluate(PLAY_OUT) == 0
    page.click("text=Review your costliest move")
    assert "by Human" in page.inner_text("#judgement .made")
    page.click("text=Play on from here, redoing this move as Human")
    page.wait_for_selector(MOVE)
    assert "<b>bold v You" in page.inner_text("#match-title")


def test_a_double_click_a_second_tab_a_reload_and_a_lost_connection_make_one_move_each(server, visit):
    page, second = visit("quick", "standard", "plain"), visit()
    second.wait_for_selector(MOVE)
    second.evaluate("window.stale = document.querySelector('button[data-move]')")
    page.locator(MOVE).first.click()
    page.wait_for_selector("#undo[aria-disabled=false]")
    page.locator(MOVE).first.dispatch_event("click", {"detail": 2})  # The slow half of a double click.
    second.wait_for_selector("#undo[aria-disabled=false]")
    second.evaluate("stale.click()")
    choices = page.locator(MOVE).all_inner_texts()
    page.reload()
    page.wait_for_selector(MOVE)
    assert page.locator(MOVE).all_inner_texts() == choices and turn_of(server) == 2

    page.route("**/api/**", lambda route: route.abort())
    page.locator(MOVE).first.click()
    page.wait_for_selector("#lost")
    page.unroute("**/api/**")
    page.locator(MOVE).first.click()
    page.wait_for_selector("#lost", state="hidden")
    assert Player(server).wait(lambda state: state.get("turn", 0) > 2)["turn"] == 3


def test_dice_are_chosen_and_put_back_by_keyboard(server, visit):
    page = visit("dicy-cards", "A", "plain")
    page.locator(f"{MOVE}.card").first.press("Enter")
    if page.locator("#put-back").is_visible():  # The card could also score.
        page.locator("#choices button", has_text="Reroll").press("Enter")
    asked(page, "do you throw again")
    assert "showing" in page.evaluate("document.activeElement.ariaLabel")
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".die[aria-pressed=true]").count() == 2 and page.locator(f"{MOVE}.die").count() == 4
    page.keyboard.press("Escape")
    assert page.locator(f"{MOVE}.die").count() == 6
    page.keyboard.press("u")
    asked(page, "Score, reroll or skip?")
    play_out(server, page)


def test_teams_are_built_on_one_screen_and_a_played_card_is_followed_step_by_step(server, visit):
    page = visit("dice-girls", "three-set", "plain", has_touch=True, viewport={"width": 390, "height": 750})
    picks = []
    for number in (1, 2, 3):
        asked(page, f"Pick card {number} of 6")
        picks.append(page.locator(f".loose {MOVE} b").first.inner_text())
        page.locator(f".loose {MOVE}").first.tap()
    asked(page, "Pick card 4 of 6")
    team = page.locator(".row", has_text="Your team 1")
    first, last = team.bounding_box(), page.locator(".loose").bounding_box()
    assert last["y"] + last["height"] - first["y"] < 560, "the question takes the rest of the screen"
    team.locator("button").first.tap()
    asked(page, "Pick card 3 of 6")
    assert team.locator(".card b").all_inner_texts() == picks[1:]
    page.locator("#choices button", has_text="Fill the teams").tap()
    asked(page, "Choose your team")
    page.locator(f"{MOVE}.card").first.tap()
    assert page.inner_text("#card-help"), "a tap only chooses a card, so that it can be read"
    page.locator("#choices button").tap()
    asked(page, "Play a card")
    assert page.locator(".row .label b").all_inner_texts()[1:4] == ["plain: table", "Your table", "Your hand"]

    page.select_option("#pace", "1")
    page.clock.install(time=0)
    page.clock.pause_at(30)  # Less than a request may take.
    page.locator(f"{MOVE}.card").first.click()
    page.locator("#caption", has_text="You play ").wait_for()
    assert not page.locator(MOVE).count() and not page.locator(".die-face").count()
    page.clock.run_for(400)
    assert "You play " not in page.inner_text("#caption")
    page.select_option("#pace", "0")
    page.keyboard.press("Escape")
    page.clock.resume()
    play_out(server, page)
