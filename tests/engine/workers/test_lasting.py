"""A whole run with fresh deals, in which processes serve many opponents."""

from collections import Counter

from tests.support import limit

# In sh, which starts quickly. It logs its process and the seed of each `start`, and says goodbye.
BOT = r"""#!/bin/sh
me=$(od -An -N8 -tx8 /dev/urandom)  # Confined processes may all have the same id.
while read -r line; do case $line in
  '{"type":"hello"'*) echo '{"type":"ready"}';;
  '{"type":"start"'*) seed=${line##*:}; echo "$me ${seed%?}" >&2;;
  '{"type":"act"'*) id=${line#*\"id\":}; echo "{\"id\":${id%%,*},\"choice\":$((${seed%?} % 2))}";;
esac; done
echo "$me bye" >&2
"""


def test_no_process_sees_a_deal_twice_and_neither_jobs_nor_descriptors_change_a_result(desk):
    for name in "abcdef":
        desk.write(f"bots/{name}.sh", BOT)
    desk.play("--jobs", 2, rounds=2)
    deals = {str(match.deal.bot_seed(seat)): match.deal for match in desk.matches() for seat in (0, 1)}
    told = [line.split() for (log,) in desk.query("SELECT stderr FROM logs") for line in log.splitlines()]
    served = Counter((process, deals[seed]) for process, seed in told if seed != "bye")
    processes = {process for process, _ in served}
    assert (len(served), max(served.values())) == (2 * desk.stored(), 1) == (120, 1)
    assert len(processes) <= 30  # It would be 60 if each served one seating.
    assert processes == {process for process, word in told if word == "bye"}
    assert desk.survivors() == []
    desk.play("--db", "cramped.db", rounds=2, before=limit("NOFILE", 64))
    assert desk.outcome("cramped.db") == desk.outcome()
