"""Any legal action, each as likely as the next."""

from arena.sdk import run

run(lambda request: request.rng.choice(request.legal))
