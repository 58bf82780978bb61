"""Bots for tests that start many: a shell starts in a fraction of Python's time."""

_BOT = r"""#!/bin/sh
roll() {{ state=$(((state * 48271 + 1) % 2147483647)); luck=$((state / 7 % 1000)); }}
{top}
while read -r line; do case $line in
'{{"type":"hello"'*)
    ready='{{"type":"ready"}}'
    {hello}
    echo "$ready";;
'{{"type":"start"'*)
    seed=${{line##*:}}; seed=${{seed%?}}; state=$((seed % 2147483647 + {salt}))
    {start}
    ;;
'{{"type":"act"'*)
    id=${{line#*\"id\":}}; roll; choice=$((luck % 2))
    {act}
    echo "{{\"id\":${{id%%,*}},\"choice\":$choice}}";;
esac; done
"""


def shell_bot(desk, name, *, top="", hello="", start="", act="", salt=0):
    """Write bots/NAME.sh, which takes one of its first two choices by chance, and repeats.

    Each piece of code runs at that message. `roll` sets `luck` to a number below 1000.
    """
    return desk.write(f"bots/{name}.sh", _BOT.format(top=top, hello=hello, start=start, act=act, salt=salt))


def wait_at(gate):
    """As `gate.code`, for a gate that is shut to certain seeds."""
    folder = gate.flags[-1]
    wait = f"while [ -e '{folder}/shut' ]; do sleep 0.05; done 3< '{folder}/shut'"
    return f"if [ -e '{folder}/shut' ] && grep -qw $seed '{folder}/seeds'; then {wait}; fi"
