"""Holding processes in: what they use, their caps, the sandbox, and ending them all."""
