"""A league: its members, uploads, matchmaking and live page. See docs/reference/league.md."""
