"""What the person who runs the arena grants to bots. A run stores it."""

from dataclasses import dataclass

from arena.records.matches import Entrant

TRUST_VARIABLE = "ARENA_TRUST"


@dataclass(frozen=True)
class Access:
    allowed: tuple[str, ...] = ()  # The folders of --sandbox-allow.
    trusted: frozenset[Entrant] = frozenset()  # The versions that run unconfined, without their values.
    strict: bool = False  # --sandbox: nobody is trusted, and nothing runs where it cannot be confined.
    fields: tuple[str, ...] = ()  # What was named as a folder of bots. Those in it are strangers'.

    def __or__(self, other: "Access") -> "Access":
        strict = self.strict or other.strict
        trusted = frozenset() if strict else self.trusted | other.trusted
        allowed, fields = (*self.allowed, *other.allowed), (*self.fields, *other.fields)
        return Access(tuple(dict.fromkeys(allowed)), trusted, strict, tuple(dict.fromkeys(fields)))
