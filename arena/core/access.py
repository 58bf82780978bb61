"""What the person who runs the arena grants to bots. A run stores it."""

from dataclasses import dataclass

from arena.core.records import Entrant

TRUST_VARIABLE = "ARENA_TRUST"


@dataclass(frozen=True)
class Access:
    allowed: tuple[str, ...] = ()  # The folders of --sandbox-allow.
    trusted: frozenset[Entrant] = frozenset()  # The versions that run unconfined, without their values.
    strict: bool = False  # --sandbox: nobody is trusted, and nothing runs where it cannot be confined.

    def __or__(self, other: "Access") -> "Access":
        strict = self.strict or other.strict
        trusted = frozenset() if strict else self.trusted | other.trusted
        return Access(tuple(dict.fromkeys((*self.allowed, *other.allowed))), trusted, strict)
