"""Confining bots, judges and builds. One policy feeds bubblewrap, or Landlock with seccomp."""

from arena.hosting.sandbox.choice import can_confine

__all__ = ["can_confine"]
