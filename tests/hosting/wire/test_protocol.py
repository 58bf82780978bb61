"""Real traffic against the schemas and transcripts. ARENA_UPDATE_GOLDEN=1 rewrites the transcripts."""

import json
import os
import re

import pytest
from jsonschema import Draft202012Validator

from tests.support import ROOT

PROTOCOL = ROOT / "protocol"
SCHEMAS = {path.stem: json.loads(path.read_text()) for path in (PROTOCOL / "schemas").glob("*.json")}
VALIDATORS = {name: Draft202012Validator(schema) for name, schema in SCHEMAS.items()}

RECORDER = """\
import json, os, sys
with open(os.path.join(os.environ["TRAFFIC"], str(os.getpid())), "w", buffering=1) as record:
    for line in sys.stdin:
        record.write("> " + line)
        message, reply = json.loads(line), None
        if message["type"] == "hello":
            reply = {"type": "ready"}
        if message["type"] == "act":
            reply = {"id": message["id"], "choice": message["id"] * 7 % len(message["legal"])}
        if reply:
            record.write("< " + json.dumps(reply, separators=(",", ":")) + "\\n")
            print(json.dumps(reply))
"""


def record(desk, *arguments):
    """What each process of the bot `recorder` read and wrote, if it played."""
    desk.write("bots/recorder.py", RECORDER)
    folder = desk.path / "traffic"
    folder.mkdir()
    desk.run(*arguments, "--trust", "recorder", env={"TRAFFIC": str(folder)})
    return [text for path in folder.iterdir() if '"start"' in (text := path.read_text())]


def messages(traffic):
    return [json.loads(line[2:]) for line in traffic.splitlines()]


def assert_fits_schemas(traffic):
    kinds = []
    for message in messages(traffic):
        kinds.append(message.get("type", "reply"))
        VALIDATORS[kinds[-1]].validate(message)
        assert message.keys() <= SCHEMAS[kinds[-1]]["properties"].keys()
    assert re.fullmatch(r"hello ready( start( act reply)* end)+", " ".join(kinds))


@pytest.mark.parametrize("game", ["fika", "dicy-cards", "dice-girls"])
def test_a_real_match_is_the_example_transcript(desk, game):
    [traffic] = record(desk, "match", "recorder", "random", "--game", game, "--seed", "example")
    path = PROTOCOL / "transcripts" / f"{game}.txt"
    if os.environ.get("ARENA_UPDATE_GOLDEN"):
        path.write_text(traffic)
    assert traffic == path.read_text()
    assert_fits_schemas(traffic)
    desk.run("debug", desk.export()[0]["id"], "--seat", "0", "--save", "sent.jsonl")
    sent = [line[2:] for line in traffic.splitlines() if line.startswith(">")]
    assert (desk.path / "sent.jsonl").read_text().splitlines() == sent


def test_a_tournament_keeps_the_protocols_promises(desk):
    seed = "a-secret-seed"
    # With more workers than rounds, each might start a process for a single match.
    processes = record(
        desk, "tournament", "--gauntlet", "recorder", "--rounds", 2, "--jobs", 1, "--seed", seed
    )
    starts = [[message for message in messages(text) if message.get("type") == "start"] for text in processes]
    assert sum(map(len, starts)) == 3 * 2 * 4
    assert max(map(len, starts)) > 1, "a process lasts for many matches"
    for traffic, matches in zip(processes, starts, strict=True):
        assert_fits_schemas(traffic)
        assert seed not in traffic
        assert len({(start["seat"], start["seed"]) for start in matches}) == len(matches)
        assert len({start["seat"] for start in matches}) == 1, "the other seat would show it the same deals"
        expected = 0
        for message in messages(traffic):
            expected = {"start": 0, "act": expected + 1}.get(message.get("type"), expected)
            assert message.get("id", expected) == expected


def test_the_specifications_example_fits_the_schemas():
    playing, with_params, judging = re.findall(
        r"```text\n(.*?)```", (PROTOCOL / "README.md").read_text(), re.DOTALL
    )
    assert_fits_schemas(playing)
    assert_fits_schemas(with_params)
    assert_fits_schemas(judging)


@pytest.mark.parametrize(
    "reply", [{"id": 1}, {"id": 1, "choice": "3"}, {"id": 1, "choice": True}, {"id": 0, "choice": 0}]
)
def test_the_reply_schema_refuses_what_the_arena_refuses(reply):
    Draft202012Validator.check_schema(SCHEMAS["reply"])
    assert not VALIDATORS["reply"].is_valid(reply)
