"""Installed away from the checkout, arena runs in an empty folder with its built-in bots."""

import os
import subprocess
import sys

from tests.support import ROOT


def test_a_wheel_runs_in_an_empty_folder(tmp_path):
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--no-compile",
        "--disable-pip-version-check",
    ]
    subprocess.run([*pip, "--target", site, ROOT], check=True)
    assert sorted(path.name.split("-")[0] for path in site.iterdir()) == ["arena", "bin", "tabletop_arena"]
    assert (site / "arena" / "_bundled" / "protocol" / "schemas" / "act.json").is_file()

    def arena(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.check_output(
            [site / "bin" / "arena", *arguments], cwd=empty, env=environment, text=True
        )

    assert "## Rulings" in arena("rules", "fika")
    arena("new", "mine")
    assert "18 new matches" in arena("tournament", "--rounds", "1", "--jobs", "1")
    assert str(site / "arena" / "_bundled" / "bots").encode() in (empty / "results" / "arena.db").read_bytes()
    arena("report", "--out", "report.html")
    assert "greedy" in (empty / "report.html").read_text()
