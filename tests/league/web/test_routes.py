import io
import json
import re
import socket
import zipfile
from contextlib import ExitStack
from html import unescape
from urllib.parse import quote

import psutil
import pytest

import arena
from arena.games.registry import make_table, open_game
from arena.league.client import MAX_UPLOAD
from arena.league.members import remove_members
from arena.league.web.advice import for_member
from arena.league.web.rules import messages_of, rules_of
from tests.league.serving import MOST_CONNECTIONS, form
from tests.league.web.people import MARKUP, OWN_LOG, SOURCE
from tests.support import bot_source, wait_until
from tests.tools.report.pages import unpacked


def match_with(server, *names):
    conditions = " AND ".join(f"bots LIKE '%\"{name}\"%'" for name in names)
    return wait_until(lambda: server.desk.query(f"SELECT id FROM matches WHERE {conditions} LIMIT 1"))[0][0]


def test_an_archive_goes_live_under_its_members_name_and_a_rejected_upload_leaves_it_there(server):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("homework/bot.py", bot_source(top="import helper"))
        archive.writestr("homework/helper.py", "")
    good = server.upload("ben", buffer.getvalue(), "homework.zip")
    assert (good["status"], good["reason"], "quick: passed" in good["log"]) == ("live", None, True)
    crashes = server.upload("ben", bot_source(act="raise KeyError('no such card')"))
    assert (crashes["status"], "no such card" in crashes["reason"]) == ("rejected", True)
    assert "damaged" in server.upload("ben", buffer.getvalue()[:-30], "cut.zip")["reason"]
    wait_until(lambda: server.versions().get("ben") == good["version"])
    assert server.upload("ben", bot_source(act="choice = 0"))["status"] == "live"
    assert server.submission("ben", good["id"])["status"] == "replaced"


def test_a_rejection_advises_no_flag_of_the_organisers(server):
    refused = server.upload("older", "import absent_module")
    told = refused["reason"] + refused["log"] + server.ask("/me/uploads", member="older").text
    assert (
        "has no absent_module" in refused["reason"] and "--sandbox-allow" not in told and ".venv" not in told
    )
    refused = server.upload("older", "open('/arena-absent/weights')")
    assert "--" not in refused["reason"] + refused["log"] + server.ask("/me/uploads", member="older").text
    [(stored,)] = server.desk.query(f"SELECT reason FROM submissions WHERE id = {refused['id']}")
    assert "--sandbox-allow" in stored


def test_a_replay_shows_no_label_of_the_organisers(server):
    server.desk.run("versions", "ana", "--tag", server.ana["version"], "copied")
    match = match_with(server, "ana", "open")
    assert "ana@copied" in server.desk.run("replay", match).stdout.splitlines()[1]
    page = server.ask(f"/match?id={match}").text
    assert '"ana"' in page and "copied" not in page


@pytest.mark.parametrize(
    ("kept", "cut"),
    [
        ("used more than 100 MiB of memory; use less", ", or raise --memory"),
        ("sent no reply within 0.5 s; make it think less", ", or raise --move-time"),
        ("the sandbox gives a bot no network", ", and only --trust, which no upload has, allows it"),
        ("a bot has only $TMPDIR", ". `--sandbox-allow DIR` lets it read another, and only --trust, too"),
        ("usage: bot.py [--depth N]; see --help", ""),
    ],
)
def test_only_the_clause_with_a_flag_is_cut(kept, cut):
    assert for_member(f"{kept}{cut}\nnext line") == f"{kept}\nnext line"


def test_a_bots_page_leads_to_its_losses_to_a_rival_and_to_an_older_versions_matches(server):
    def listed(address):
        return re.findall(r"match\?id=(\w+)", server.ask(address).text)

    old = server.upload("older", bot_source(act="choice = 0", salt=9))["version"]
    wait_until(lambda: listed("/bot?name=older"))
    server.upload("older", bot_source(act="choice = 0", salt=10))
    link = wait_until(
        lambda: re.search(f'"(bot[^"]*version={old[:12]})#', server.ask("/bot?name=older").text)
    )
    ids = set(listed("/" + unescape(link[1])))
    assert ids and ids <= {match.id for match in server.desk.matches() if old in match.versions}
    assert server.ask("/bot?name=older&version=zz").status == 404

    link = wait_until(lambda: re.search('"(bot[^"]*rival=(\\w+))#', server.ask("/bot?name=open").text))
    ids = set(listed("/" + unescape(link[1])))
    lost = (match for match in server.desk.matches() if set(match.bots) == {"open", link[2]})
    assert ids and ids <= {match.id for match in lost if match.ranks[match.bots.index("open")]}
    hidden, unknown = (server.ask(f"/bot?name=open&rival={name}").text for name in ("secretive", "nobody"))
    assert "there are none" in hidden and "there are none" in unknown


def test_a_submission_and_its_log_are_for_the_owner_alone(server):
    path = f"/api/submissions/{server.ana['id']}"
    wait_until(lambda: OWN_LOG in server.ask(path, member="ana").json["stderr"])
    assert server.ask(path, member="ben").status == 404
    assert server.ask("/api/submissions/" + "9" * 30, member="ana").status == 404
    assert "what ana thinks" not in server.ask("/me/uploads", member="ben").text
    for headers in ({}, {"authorization": "Bearer wrong"}, {"authorization": server.tokens["ana"]}):
        for answer in (
            server.ask(path, **headers),
            server.ask("/me/uploads", **headers),
            server.post(form(""), **headers),
        ):
            assert (answer.status, "token" in answer.json["error"]) == (401, True)


def test_a_moves_notes_are_for_the_owner_alone(server):
    match = match_with(server, "ana", "open")
    assert {text for _, _, text in server.ask(f"/api/notes/{match}", member="ana").json["notes"]} == {OWN_LOG}
    assert server.ask(f"/api/notes/{match}", member="ben").json == {"notes": []}
    assert server.ask(f"/api/notes/{match}").json == {"notes": []}
    frames = unpacked(re.search(r'"frames": ?"(.*?)"', server.ask(f"/match?id={match}").text)[1])
    assert "what ana thinks" not in json.dumps(frames)


def test_a_name_that_is_given_out_again_leads_to_nothing_of_its_earlier_owner(server):
    source = bot_source(hello="print('a private note', file=sys.stderr)", salt=7)
    earlier = server.upload("team", source)
    wait_until(lambda: "a private note" in server.submission("team", earlier["id"])["stderr"])
    remove_members(["team"], server.desk.db)
    server.tokens |= arena.add_members("team", db=server.desk.db)
    assert server.ask(f"/api/submissions/{earlier['id']}", member="team").status == 404
    assert "handed in nothing" in server.ask("/me/uploads", member="team").text
    assert server.upload("team", source)["stderr"] == ""
    assert server.ask("/bot?name=team").text.count(f"version={earlier['version'][:12]}") == 1
    remove_members(["team"], server.desk.db)


def test_a_hidden_member_is_told_so_and_gets_no_dead_link(server):
    server.upload("shy", bot_source(salt=8))
    page = server.ask("/me/uploads", member="shy").text
    assert "stands as hidden-2" in page and "bot?name=" not in page


def test_no_public_answer_holds_anything_private(server):
    match = match_with(server, "ana", "open")
    paths = [
        "/",
        "/me",
        "/rules",
        "/api/ratings",
        "/bot?name=ana",
        f"/bot?name={quote(MARKUP)}",
        f"/match?id={match}",
    ]
    answers = [server.ask(path) for path in paths]
    assert {answer.status for answer in answers} == {200}
    stored = server.desk.query("SELECT seed FROM matches UNION SELECT seed FROM tournaments")
    stored += server.desk.query(
        "SELECT version FROM bots WHERE name = 'secretive' "
        "UNION SELECT token_hash FROM members WHERE removed IS NULL"
    )
    private = [SOURCE, "what ana thinks", "secretive", str(server.desk.path), *server.tokens.values()]
    everything = "".join(answer.text for answer in answers)
    assert [word for word in private + [word for (word,) in stored] if word in everything] == []
    assert "hidden-1" in server.versions()
    assert "<img" not in "".join(each.text for each in answers if "html" in each.headers["content-type"])


def test_a_hidden_bot_has_no_page_no_replay_and_no_review(server):
    match = match_with(server, "secretive")
    assert server.ask(f"/match?id={match}").status == 403
    assert server.ask(f"/api/reviews/{match}", "POST").status == 403
    assert {server.ask(f"/bot?name={name}").status for name in ("secretive", "hidden-1", "nobody")} == {404}


@pytest.mark.parametrize(
    "path",
    ["/match?id=a", "/match?id=%00%ff%ff%ff%ff%ff", "/assets/..%2fapp.py", "/starters/x", "/rules?game=../x"],
)
def test_an_address_that_leads_nowhere_is_not_found(server, path):
    assert server.ask(path).status == 404


def test_other_hosts_and_other_sites_are_refused(server):
    assert server.ask("/", host="elsewhere.test").status == 403
    assert {server.ask("/", host=host).status for host in ("localhost:1", "[::1]:1", "League.test")} == {200}
    for headers in ({"origin": "http://elsewhere.test"}, {"origin": "null"}, {"sec_fetch_site": "same-site"}):
        assert server.post(form(bot_source()), "eager", **headers).status == 403
    assert "frame-ancestors 'none'" in server.ask("/").headers["content-security-policy"]


def test_a_large_upload_is_refused_before_it_is_read_and_whether_or_not_it_says_its_size(server):
    assert server.post(None, "eager", content_length=str(10**12)).status == 413
    assert server.post(form(bytes(MAX_UPLOAD + 1)), "eager").status == 413
    process = psutil.Process(server.process.pid)
    before, sizes = process.memory_info().rss, []

    def endless():
        yield form("")[:-12]
        for _ in range(24):
            yield bytes(1 << 20)
            sizes.append(process.memory_info().rss)

    assert server.post(endless(), "eager").status == 413
    assert max(sizes) - before < MAX_UPLOAD * 0.75


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (form("", field="bot"), None),
        (b"nonsense", None),
        (form("x")[:-12], None),
        (b"{}", "application/json"),
    ],
)
def test_a_form_without_a_whole_file_is_refused(server, body, kind):
    answer = server.post(body, "eager", **({"content_type": kind} if kind else {}))
    assert (answer.status, bool(answer.json["error"])) == (400, True)


def test_uploads_past_the_rate_are_refused_for_that_member(server):
    answers = [server.post(form("notes", "notes.txt"), "eager") for _ in range(5)]
    assert [answer.status for answer in answers] == [202, 202, 202, 202, 429]
    assert 3000 < int(answers[-1].headers["retry-after"]) <= 3600


def test_idle_and_half_finished_connections_starve_nobody(server):
    process = psutil.Process(server.process.pid)
    before = process.num_fds()
    with ExitStack() as stack:

        def connection(sent):
            opened = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
            opened.sendall(sent)
            return opened

        body = form("notes", "notes.txt")
        head = "POST /api/submissions HTTP/1.1\r\nHost: localhost\r\n"
        head += f"Authorization: Bearer {server.tokens['ana']}\r\n"
        head += f"Content-Type: multipart/form-data; boundary=edge\r\nContent-Length: {len(body)}\r\n\r\n"
        slow = connection(head.encode() + body[:20])
        assert server.ask("/pulse").status == 204
        idle = [connection(b"GET / HT" * (number % 2)) for number in range(MOST_CONNECTIONS + 20)]
        assert json.loads(server.ask("/api/ratings").body)
        assert idle[0].recv(1) == b""
        slow.sendall(body[20:])
        assert slow.recv(12) == b"HTTP/1.1 202"
    wait_until(lambda: process.num_fds() < before + 20)


def test_the_starters_are_bots_and_our_games_have_their_rules(server):
    assert "import" in server.ask("/starters/bot.py").text
    assert "bot/bot.toml" in zipfile.ZipFile(io.BytesIO(server.ask("/starters/bot-c.zip").body)).namelist()
    assert "<h2>This table</h2>" in server.ask("/rules").text
    for name in ("fika", "dicy-cards", "dice-girls"):
        game = open_game(make_table(name))
        game.options = {"file": "/home/teacher/![x](y).toml"}
        text = rules_of(game) + messages_of(name)
        assert "<h2>Rules</h2>" in text and "Events</h" in text
        assert [word for word in ("<a ", "<img", "/home/teacher", "built-in bots</h2>") if word in text] == []
