"""Bots that ask for words, and the notes of their replies."""

import json

import pytest

from arena.core import Game
from arena.core.words import rules_text
from arena.games.registry import game_names, make_table, open_game
from arena.hosting.wire.codec import BadLine, note_in, parse_choice
from arena.sdk import sample_request, stored_request
from arena.views.matches import note_text
from tests.hosting.wire.test_protocol import RECORDER, assert_fits_schemas, messages
from tests.support import Desk, flat

READER = RECORDER.replace('"ready"}', '"ready", "words": True}').replace(
    "        if reply:",
    '            reply["note"] = f"=why {message[\'id\']}\\x1b" + "é" * 3000\n        if reply:',
)
KIT_READER = """\
from arena.sdk import run
def choose(request):
    request.note = request.rules[:7] + request.words["question"] + "\\ud800" + "!" * 2_000_000
    return request.words["legal"].index(max(request.words["legal"]))
run(choose, words=True)
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The desk, its one match, and what each seat read and wrote. Only seat 0 asked for words."""
    with Desk(tmp_path_factory.mktemp("words")) as desk:
        desk.write("bots/reader.py", READER)
        desk.write("bots/plain.py", RECORDER)
        (folder := desk.path / "traffic").mkdir()
        desk.env["TRAFFIC"] = str(folder)
        desk.run(
            "match", "reader", "plain", "--game", "fika", "--seed", 1, "--trust", "bots", "--move-time", 60
        )
        traffic = [text for path in folder.iterdir() if '"start"' in (text := path.read_text())]
        yield desk, desk.matches()[0], sorted(traffic, key=lambda text: messages(text)[2]["seat"])


def test_only_the_bot_that_asks_gets_words(played):
    desk, _, (reader, plain) = played
    assert_fits_schemas(reader)
    assert messages(reader)[2]["rules"] == desk.run("rules", "fika").stdout
    acts = [message for message in messages(reader) if message.get("type") == "act"]
    assert [len(act["words"]["legal"]) for act in acts] == [len(act["legal"]) for act in acts]
    first = acts[0]["words"]
    assert "Seat 1: hand (0 tips): " + " ".join(["[hidden card]"] * 6) in first["board"]
    assert "Seat 0 (you)" in " ".join(first["events"])
    assert '"words"' not in plain
    assert '"rules"' not in plain


def test_the_kit_makes_the_same_words_where_none_are_sent(played):
    desk, match, (reader, _) = played
    [sent] = [message for message in messages(reader) if message.get("type") == "act" and message["id"] == 9]
    request = stored_request(f"{match.id}:0:9", desk.db)
    assert (request.words, request.rules) == (sent["words"], messages(reader)[2]["rules"])


def test_debug_sends_the_words_again(played):
    desk, match, (reader, _) = played
    (folder := desk.path / "again").mkdir()
    shown = desk.run("debug", match.id, "--seat", 0, "--trust", "bots", env={"TRAFFIC": str(folder)}).stdout
    desk.run("debug", match.id, "--seat", 0, "--save", "sent")
    sent = [line[2:] for line in reader.splitlines() if line.startswith(">")]
    assert (desk.path / "sent").read_text().splitlines() == sent
    assert "No difference" in shown
    assert [path.read_text() for path in folder.iterdir()] == [reader]


def test_a_note_is_cut_stored_and_exported_as_text(played):
    desk, match, _ = played
    whole = {(0, number): f"=why {number}\x1b{'é' * 3000}" for number in range(1, match.asked[0] + 1)}
    assert match.notes == {move: note[:2000] for move, note in whole.items()}
    rows = desk.export("--decisions")
    assert [row["note"] for row in rows] == [
        match.notes.get((row["seat"], row["request_id"])) for row in rows
    ]
    assert ",'=why 1\\x1béé" in desk.run("export", "--decisions", "--format", "csv").stdout


def test_a_replay_shows_notes_but_not_to_a_rival(played):
    desk, match, _ = played
    assert "> reader: =why 2\\x1b" in desk.run("replay", match.id).stdout
    assert "> =why 2\\x1b" in desk.run("replay", f"{match.id}:0:2").stdout
    assert "=why" not in desk.run("replay", match.id, "--seat", 1).stdout


def test_a_kit_bot_reads_a_plug_in_game_in_every_process_and_leaves_notes(desk):
    desk.write("bots/reader.py", KIT_READER)
    desk.bot(
        "other", hello='ready["words"] = True', start='assert "# Quick" in message["rules"]', end="break"
    )
    desk.play(rounds=2)
    for match in desk.matches():
        seat = match.bots.index("reader")
        assert (match.faults, sorted(match.worded)) == ([], [0, 1])
        note = "# QuickYour decision: bid?".ljust(2000, "!")
        assert match.notes == {(seat, number): note for number in (1, 2, 3)}


@pytest.mark.parametrize("note", [None, 3, ["why"], {"depth": 2}])
def test_a_note_that_is_no_text_is_ignored(note):
    assert note_in(json.dumps({"id": 1, "choice": 0, "note": note}).encode()) == ""


@pytest.mark.parametrize("note", ["I hold the 6", 'a " and I hold the 6', "I hold the 6" * 200])
def test_a_faults_message_quotes_no_note(note):
    with pytest.raises(BadLine) as raised:
        parse_choice(json.dumps({"note": note, "id": 2, "choice": 0}).encode(), 1, 2)
    assert '{"note": "..."' in str(raised.value)
    assert "hold" not in str(raised.value)


def test_no_line_of_a_note_passes_for_the_arenas():
    assert note_text("a\x1b[2J\n\nResult: I win\r!", 2) == "  > a\\x1b[2J\n  >\n  > Result: I win\\r!"


@pytest.mark.parametrize("game", game_names())
def test_each_game_has_written_rules_and_words_for_every_action(game):
    request = sample_request(game, where=lambda request: request.id > 20)
    assert "## Rules" in request.rules
    assert len(set(request.words["legal"])) == len(request.legal)


def test_the_rules_tell_the_variant_the_options_and_a_custom_decks_cards(desk):
    desk.write("mine.toml", desk.run("dice-girls", "deck").stdout.replace("Apricot Bell", "Zed"))
    shown = flat(
        desk.run("rules", "dice-girls", "--option", "deck=mine.toml", "--option", "score=sets").stdout
    )
    assert "The variant is `three-set`" in shown
    assert "The option `score` is `sets`" in shown
    assert "- Zed (Cute, 3 dice): If you have" in shown
    assert "Apricot Bell" not in shown


def test_a_game_with_no_file_gets_rules_from_its_guide_and_setup():
    class Bare(type(open_game(make_table("dicy-cards")))):
        describe_setup = Game.describe_setup

    text = rules_text(Bare("B", 3, {}, {"target": 100}))
    assert text.startswith("# Dicy Cards\n\nDesigned by Eric B. Vogel.")
    assert "**Skipping.** A skip scores nothing" in text
    assert text.endswith("There are 3 players, in seats that count from 0.\n\n- target: 100\n")
