import pytest

from tests.league.web.people import MARKUP, OWN_LOG
from tests.league.web.test_routes import match_with
from tests.support import bot_source
from tests.tools.report.conftest import browser  # noqa: F401

LOSE_THE_ANSWER = """() => {
  const real = fetch;
  window.sent = 0;
  window.fetch = (address, options) => options.method === "POST"
    ? (sent++, real(address, options).then(() => Promise.reject(new TypeError("the connection broke"))))
    : real(address, options);
}"""
# In one step, since the leaderboard's rows may change places at any time.
FOCUS_A_BOT = "(name) => [...document.links].find((link) => link.textContent === name).focus()"


@pytest.fixture(scope="module")
def tab(browser):  # noqa: F811
    context = browser.new_context(reduced_motion="reduce", viewport={"width": 360, "height": 740})
    context.set_default_timeout(120_000)
    yield context.new_page()
    context.close()


@pytest.fixture
def page(tab, server):
    """A phone. Every test also fails on a script's error, a dialog or a page wider than the screen."""
    trouble = []
    for event in ("pageerror", "dialog"):
        tab.on(event, lambda what: trouble.append(what))
    tab.on("console", lambda message: "Security Policy" in message.text and trouble.append(message.text))
    tab.goto(server.address)
    yield tab
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert trouble == []


def test_a_saved_bot_appears_without_a_reload_and_the_focus_stays_on_its_link(page, server):
    page.evaluate(FOCUS_A_BOT, MARKUP)
    page.evaluate("window.notReloaded = true")
    broken = server.desk.bot("broken", top="def (")
    page.locator(".warning", has_text="broken").wait_for()
    broken.unlink()
    server.desk.bot("latecomer", act="choice = len(message['legal']) - 1", salt=1)
    page.locator("tr", has_text="latecomer").locator(".place").wait_for()
    page.locator(".warning").wait_for(state="hidden")
    assert page.evaluate("window.notReloaded")
    assert page.evaluate("document.activeElement.textContent") == MARKUP
    assert page.locator("tr", has_text="hidden-1").locator("a").count() == 0
    page.keyboard.press("Enter")
    page.wait_for_url("**/bot?name=*")
    assert page.locator("h1").inner_text() == MARKUP
    assert page.locator(".versions tbody tr").count() == 1


def test_a_replay_is_stepped_by_keyboard_and_reviewed_on_request(page, server):
    page.goto(f"{server.address}/bot?name=ana")
    page.locator(".matches a").first.click()
    page.locator("#scene *").first.wait_for()
    page.keyboard.press("ArrowRight")
    assert page.locator("#move-count").inner_text().startswith("1 /")
    assert page.locator("#review").is_hidden()
    page.get_by_role("button", name="Review this match").press("Enter")
    page.locator("#chances svg").wait_for()
    assert "by mcts" in page.locator("#standing").inner_text()
    assert page.locator("#move-count").inner_text().startswith("1 /")
    page.wait_for_selector("#viewer button:focus")

    address = page.url.partition("#")[0]
    page.goto("about:blank")
    page.goto(f"{address}#move=costliest")
    page.locator("#judgement .made, #no-mistake:text('no better move')").first.wait_for()


def test_a_list_of_matches_moves_only_when_asked_to(page, server):
    page.goto(f"{server.address}/bot?name=ana")
    page.locator(".matches a").first.focus()
    listed, focused = page.inner_html(".matches"), page.get_attribute(":focus", "href")
    later = server.ask("/bot?name=ana").text.replace("match?id=", "match?id=new").replace("Head to", "Later")
    page.route("**/bot?name=ana", lambda route: route.fulfill(body=later, headers={"etag": "later"}))
    page.get_by_text("Later head").wait_for()
    assert (page.inner_html(".matches"), page.get_attribute(":focus", "href")) == (listed, focused)
    page.get_by_role("button", name="Show newer").press("Enter")
    assert page.get_attribute("[data-held]:focus .matches a", "href").startswith("match?id=new")
    page.unroute("**/bot?name=ana")


def test_a_member_signs_in_uploads_and_reads_the_result(page, server):
    def upload(content):
        page.set_input_files(
            "#file", {"name": "mine.py", "mimeType": "text/plain", "buffer": content.encode()}
        )
        page.get_by_role("button", name="Upload", exact=True).click()

    page.get_by_role("link", name="Your bot").click()
    page.fill("#token", "wrong")
    page.keyboard.press("Enter")
    page.get_by_text("no member's token").wait_for()
    page.fill("#token", f" {server.tokens['clicker']} ")
    page.keyboard.press("Enter")
    page.get_by_text("You have no live version").wait_for()
    upload("raise SystemExit('<b>oops</b>')")
    page.get_by_text("The league has mine.py").wait_for()
    page.locator(".uploads .rejected").wait_for()
    assert "<b>oops</b>" in page.locator(".uploads pre").first.inner_text()
    upload(bot_source(act="choice = 0", salt=5))
    page.locator(".uploads .live").wait_for()
    assert page.inner_text("#live-version code") == page.inner_text(".uploads li:has(.live) summary code")
    page.reload()
    page.get_by_text("Signed in as clicker").wait_for()
    assert page.context.cookies() == []
    page.get_by_role("button", name="Sign out").click()
    page.reload()
    assert page.locator("#token").is_visible() and page.locator(".uploads").count() == 0


def test_an_upload_goes_once_and_its_page_follows_the_server(page, server):
    page.goto(f"{server.address}/me")
    page.fill("#token", server.tokens["twice"])
    page.keyboard.press("Enter")
    page.get_by_text("Signed in as twice").wait_for()
    page.evaluate(LOSE_THE_ANSWER)
    page.set_input_files("#file", {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"notes"})
    page.evaluate("for (const click of [1, 2]) document.querySelector('#send').click()")
    page.get_by_text("An upload has arrived").wait_for()
    assert (page.evaluate("sent"), page.locator(".uploads li").count()) == (1, 1)

    # As after a restart with a deadline that has passed.
    closed = server.ask("/me").text.replace("Hand in a script or an archive", "uploads closed at noon")
    closed = closed.replace(" data-live", " data-live disabled")
    page.route("**/me", lambda route: route.fulfill(body=closed, headers={"etag": "closed"}))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.get_by_text("uploads closed at noon").wait_for()
    assert page.is_disabled("#file") and page.is_disabled("#send")
    page.unroute("**/me")
    page.get_by_role("button", name="Sign out").click()
    page.locator("#send:enabled").wait_for(state="attached")


def test_signing_out_holds_in_every_tab_and_leaves_nothing_to_the_next_member(page, server):
    tabs = [page, page.context.new_page(), page.context.new_page()]
    for each in tabs:
        each.goto(f"{server.address}/me")
    for each in tabs:
        each.fill("#token", server.tokens["clicker"])
        each.set_checked("#stay", each is page)
        each.keyboard.press("Enter")
        each.get_by_text("Signed in as clicker").wait_for()
        each.set_input_files("#file", {"name": "mine.py", "mimeType": "text/plain", "buffer": b""})
    tabs[2].goto(server.address)
    page.get_by_role("button", name="Sign out").click()
    tabs[2].goto(f"{server.address}/me")
    for each in tabs:
        each.locator("#token").wait_for()
        assert (each.input_value("#file"), each.is_checked("#stay")) == ("", False)
        assert server.tokens["clicker"] not in each.evaluate("JSON.stringify([localStorage, sessionStorage])")
    for each in tabs[1:]:
        each.close()


def test_a_member_reads_its_own_notes_in_a_replay_until_it_signs_out(page, server):
    page.goto(f"{server.address}/me")
    page.fill("#token", server.tokens["ana"])
    page.keyboard.press("Enter")
    page.get_by_text("Signed in as ana").wait_for()
    page.goto(f"{server.address}/match?id={match_with(server, 'ana', 'open')}")
    notes = page.locator("#story blockquote")
    assert notes.first.text_content() == f"ana: {OWN_LOG}"
    page.locator("#viewers").get_by_text("As open").click()
    assert notes.count() == 0
    page.locator("#viewers").get_by_text("As ana").click()
    assert notes.count() > 0
    page.evaluate("localStorage.setItem('arena-signed-out', 1); dispatchEvent(new Event('storage'))")
    assert notes.count() == 0
    page.evaluate("sessionStorage.clear()")


def test_the_rules_offer_a_starter_and_any_page_says_when_it_has_lost_the_server(page):
    page.get_by_role("link", name="Rules").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Python starter").click()
    assert download.value.suggested_filename == "bot.py"
    page.context.set_offline(True)
    page.locator("#lost").wait_for()
    page.context.set_offline(False)
    page.locator("#lost").wait_for(state="hidden")
