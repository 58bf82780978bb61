"""What went wrong with a bot, in words that its author can act on."""

import re
import shlex
import signal
import sys
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from arena.core.text import printable
from arena.hosting.finding.layout import NEIGHBOUR
from arena.hosting.process.bot_process import BotProcess
from arena.hosting.process.causes import cause_in
from arena.hosting.sandbox.denials import SHOW_RUNTIME, denial
from arena.hosting.sandbox.policy import Policy
from arena.hosting.wire.codec import BadLine, quote
from arena.records.limits import MIB, Limits
from arena.records.matches import FaultKind

_OUT_OF_MEMORY = re.compile(r"MemoryError|out of memory|bad_alloc|memory allocation of", re.IGNORECASE)
_MISSING_MODULE = re.compile(r"No module named '([\w.]+)'|Cannot find module '([^'\n]+)'")
_MISSING_FILE = re.compile(r"No such file or directory|ENOENT", re.IGNORECASE)
_LACKING = re.compile(
    r"no such|not found|ENOENT|cannot (find|open)|No module|No rule|not here|not a program", re.I
)
_WRONG_MODULE = re.compile(
    r"'(\w+)' is not a package|cannot import name '\w+' from '(\w+)'|module '(\w+)' has no attribute"
    r"|No module named '(\w+)\."
)


def diagnose(
    bot: BotProcess, exit_code: int | None, limits: Limits, time_limit: float, *, starting: bool
) -> tuple[FaultKind, str]:
    """The kind of fault and its message, for a bot that has been stopped after a bad `answer`."""
    kind, message = _fault(bot, exit_code, limits, time_limit, starting)
    # In a folder the arena may have chosen the file, and chosen wrongly.
    is_named = bot.launch.subject and (starting or (kind == "crash" and not bot.launch.is_script))
    return kind, f"{message} (it ran {printable(bot.launch.subject[:200])})" if is_named else message


def _fault(
    bot: BotProcess, exit_code: int | None, limits: Limits, time_limit: float, starting: bool
) -> tuple[FaultKind, str]:
    if isinstance(bot.answer, BadLine):
        return bot.answer.kind, str(bot.answer)
    if bot.answer == "memory":
        return "crash", f"used more than {limits.memory // MIB:,} MiB of memory; use less, or raise --memory"
    if bot.answer == "timeout":
        return "timeout", _timeout(bot, time_limit, starting)
    stderr = bot.launch.readable(bot.stderr_tail).strip()
    when = "before answering `hello`" if starting else "without replying"
    message = f"{_ending(exit_code, bot.launch.policy)} {when}"
    if stderr:
        message += f": {cause_in(stderr)}"
    if note := left_out_note(bot.launch.left_out, stderr[-1500:]):
        home = Path(shlex.split(bot.launch.trust_name or "''")[0]).parent
        can_trust = note.endswith(NEIGHBOUR) and bot.launch.trust_name
        trusted = shlex.quote(str(home)) if home.name else bot.launch.trust_name
        return "crash", message + note + (
            f", or give --trust {trusted} if it is your own" if can_trust else ""
        )
    advice = _advice(bot, stderr[-1500:], exit_code)
    return "crash", f"{message}; {advice}" if advice else message


def left_out_note(left_out: Mapping[str, str], failure: str) -> str:
    """If a failure names something that the snapshot lacks, the end of a sentence that says so."""
    failure = "\n".join(filter(_LACKING.search, failure.splitlines()))
    for name, what in left_out.items():
        words = (Path(name).name, Path(name).name.removesuffix(".py"))
        if any(re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w-]|/lib/python)", failure) for word in words):
            return printable(f"; {name} was left out of its snapshot, as it is {what}")
    return ""


def _ending(exit_code: int | None, policy: Policy | None) -> str:
    if exit_code is None:
        return "closed its stdout"
    if (
        policy and policy.mechanism == "bubblewrap" and exit_code > 128
    ):  # bubblewrap passes a signal on in this way.
        exit_code = 128 - exit_code
    if exit_code >= 0:
        return f"exited with code {exit_code}"
    names = {member.value: member.name for member in signal.Signals}
    return f"was ended by {names.get(-exit_code, f'signal {-exit_code}')}"


def _timeout(bot: BotProcess, limit: float, starting: bool) -> str:
    awaited, flag = ("`ready`", "--startup-time") if starting else ("reply", "--move-time")
    wall, cpu = round(bot.seconds, 4), bot.cpu_seconds or 0.0  # As the fault stores them.
    message = f"sent no {awaited} within {limit:g} s ({wall:.2f} s wall time, {cpu:.2f} s CPU time)"
    if bot.reader.unfinished:
        return (
            f"{message}; it wrote {quote(bot.reader.unfinished)}, so end each reply with a newline and flush"
        )
    if cpu + bot.queued_seconds > bot.seconds / 4:
        return f"{message}; make it think less, or raise {flag}"
    if bot.launch.is_python:
        return (
            f"{message}; it was waiting, so read one line at a time and `print` each reply, or raise {flag}"
        )
    return f"{message}; flush stdout after each reply, and read one line at a time"


def _advice(bot: BotProcess, stderr: str, exit_code: int | None) -> str:
    launch = bot.launch
    make_folder = "make the bot a folder that holds all its files"
    if _OUT_OF_MEMORY.search(stderr):
        return "it ran out of memory"
    wrong = next(filter(None, chain.from_iterable(_WRONG_MODULE.findall(stderr))), "")
    if wrong in sys.stdlib_module_names:
        return f"`{wrong}` is a standard module, so if you meant one of your own, rename yours"
    if missing := _MISSING_MODULE.search(stderr):
        if missing[2]:
            return f"{make_folder}, node_modules too"
        module = missing[1].partition(".")[0]
        if not launch.trust_name:  # An upload brings no environment.
            return f"the league has no {module}, so ask the organiser for it, or {make_folder}, that too"
        return (
            f"install {module} in an environment of your own and name that in the "
            f'bot\'s folder, in bot.toml: python = ".venv"; if the module is your own, {make_folder}'
            + "; if it is installed outside the sandbox, name its folder with --sandbox-allow"
            * bool(launch.policy)
        )
    if launch.policy and stderr.startswith(("bwrap: execvp", "prlimit: failed to execute")):
        return SHOW_RUNTIME
    # As the bot wrote it, since its own paths are shown as its author's.
    if launch.policy and (
        denied := denial(bot.stderr_tail[-1500:].decode(errors="replace"), launch.policy, launch.trust_name)
    ):
        return denied
    if _MISSING_FILE.search(stderr):
        beside = f"put the file beside the script and write its name without a path, or {make_folder}"
        return beside if launch.is_script else "keep the bot's files in its folder"
    if exit_code == 0 and not stderr:
        return "a bot keeps reading lines from stdin until the input ends"
    return ""
