"""Starting a bot's first process."""

import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

Preparation = Callable[[], None]  # Runs in the new process, before its program.

# Until it runs its program, a child holds any file that another thread was writing, such as the next bot's
# own program. Starting that bot meanwhile would fail with "Text file busy".
_ONE_AT_A_TIME = threading.Lock()


def start_process(
    command: Sequence[str],
    folder: str | Path,
    environment: Mapping[str, str],
    pipes: Sequence[int],
    prepare: Preparation | None,
) -> "subprocess.Popen[bytes]":
    with _ONE_AT_A_TIME:
        return subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=pipes[0],
            stdout=pipes[1],
            stderr=pipes[2],
            pass_fds=pipes[3:],
            start_new_session=True,
            preexec_fn=prepare,
        )
