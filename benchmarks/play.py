"""How soon the page starts to show the answer to a move against `greedy`, in Chromium on loopback.

    python -m benchmarks.play

It plays each game with random clicks, and times each move from its last click until the browser is about to
paint the server's answer. It exits with 1 if more than one move in twenty takes over 100 ms.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from statistics import median, quantiles

from playwright.sync_api import Browser, sync_playwright

TARGET_MS = 100
GAMES = ("fika", "dicy-cards", "dice-girls")

_PLAY = """async (wanted) => {
  const find = (selector) => document.querySelector(selector);
  const until = (holds) => new Promise((done) => {
    const watcher = new MutationObserver(() => holds() && (watcher.disconnect(), done()));
    holds() ? done() : watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  const painted = () => new Promise(requestAnimationFrame);
  const timed = async (act) => {
    const began = performance.now();
    await act();
    await painted();
    return performance.now() - began;
  };
  const [moves, floor] = [[], []];
  for (let luck = 1; moves.length < wanted; ) {
    await until(() => find("button[data-move], [data-result], #skip:not([hidden])"));
    if (find("#skip:not([hidden])")) { find("#skip").click(); continue; }
    if (find("[data-result]")) {
      find(".again button").click();
      await until(() => !find("[data-result]"));
      continue;
    }
    await new Promise((done) => setTimeout(done, 50));
    const buttons = document.querySelectorAll("button[data-move]");
    let isMove;
    const took = await timed(async () => {
      buttons[(luck = (luck * 48271) % 2147483647) % buttons.length].click();
      isMove = Boolean(find("#prompt.waiting"));
      await until(() => find("#skip:not([hidden]), #prompt:not(.waiting)"));
    });
    if (isMove) moves.push(took);
  }
  while (floor.length < 20) floor.push(await timed(() => fetch("pulse")));
  return [moves, floor];
}"""


def measure(browser: Browser, game: str, moves: int) -> tuple[list[float], list[float]]:
    """Milliseconds for each move, and for some requests that ask for nothing."""
    command = [sys.executable, "-m", "arena", "play", "--web", "--no-open", "--game", game, "--seed", "1"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
        browser.new_page() as page,
    ):
        try:
            assert server.stdout
            page.goto(server.stdout.readline().split()[-1])
            times, floor = page.evaluate(_PLAY, moves)
        finally:
            server.terminate()
    return times, floor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--moves", type=int, default=100, help="in each game")
    moves, slowest = parser.parse_args().moves, 0.0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        for game in GAMES:
            times, floor = measure(browser, game, moves)
            slow = quantiles(times, n=20, method="inclusive")[-1]
            slowest = max(slowest, slow)
            print(
                f"{game}: median {median(times):.0f} ms, 95th percentile {slow:.0f} ms, "
                f"most {max(times):.0f} ms ({len(times)} moves); "
                f"{median(times) / median(floor):.1f} times an empty request"
            )
    sys.exit(slowest > TARGET_MS)


if __name__ == "__main__":
    main()
