"""A crash's one line gives its cause, in the forms that runtimes print it."""

import pytest

from arena.hosting.process.causes import cause_in, tail_of

JAVA = 'Exception in thread "main" java.lang.{}\n' + "\tat Bot.deep(Bot.java:4)\n" * 1024
GO_TRACE = "\ngoroutine 1 [running]:\n" + "main.deep()\n\t/bot/main.go:14 +0x1d\n" * 200
RUST_NOTE = "\nnote: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n"
RUST_TRACE = (
    "\nstack backtrace:\n   0: bot::main\nnote: Some details are omitted, run with `RUST_BACKTRACE=full`\n"
)


@pytest.mark.parametrize("chunk", [100, 65536])
@pytest.mark.parametrize(
    ("stderr", "cause"),
    [
        (JAVA.format("StackOverflowError"), "java.lang.StackOverflowError"),
        (JAVA.format("Error") + "Caused by: a.B: no deck\n\t... 3 more\n", "a.B: no deck"),
        (
            "Error: Main method not found in class A, please:\n  main()\nor a JavaFX",
            "Error: Main method not found in class A, please:",
        ),
        ("panic: no plan\n" + GO_TRACE, "panic: no plan"),
        ("fatal error: stack overflow\n" + GO_TRACE, "fatal error: stack overflow"),
        ("thread 'main' (7) panicked at a.rs:7:9:\nno plan" + RUST_TRACE, "panicked at a.rs:7:9: no plan"),
        ("thread 'main' panicked at 'no plan', a.rs:7:9" + RUST_NOTE, "panicked at 'no plan', a.rs:7:9"),
        (
            "thread 'main' has overflowed its stack\nfatal runtime error: stack overflow",
            "has overflowed its stack",
        ),
        ("TypeError: x\n    at f (a.js:1)\n\nNode.js v20.1.0", "TypeError: x"),
        (JAVA.format("Error") + "giving up\n", "giving up"),
        ("panic: only a word in my log\nKeyError: 'rank'\n", "KeyError: 'rank'"),
    ],
    ids=range(11),
)
def test_the_cause_is_found_however_long_the_trace_and_however_it_arrives(stderr, cause, chunk):
    written, tail = ("thinking\n" * 500 + stderr).encode(), b""
    for start in range(0, len(written), chunk):
        tail = tail_of(tail + written[start : start + chunk])
        assert len(tail) <= 4000
    assert cause_in(tail.decode()) == cause
