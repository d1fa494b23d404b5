"""Writes a small filled store to tests/store/filled/, named after the newest migration.

    uv run python -m scripts.fill_store

Run it once for each release that changes a table or a stored format. A released one is never rewritten.
"""

import json
import sys
import tempfile
from pathlib import Path

from proofbar.store.migrate import REVISIONS
from tests.support.bar import Bar, ok
from tests.support.filling import fill, row_counts
from tests.support.provider import Provider
from tests.support.receiver import Receiver

BACKUP = Path(__file__).parents[1] / "tests/store/filled" / f"{REVISIONS[-1]}.backup"
# What follows from the ledger alone. The rest of a state is wording, which may change.
STATE = ("alcohol", "lifetimeDrinks", "compounds", "states", "blackout", "offers", "forecast")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        Provider() as provider,
        Receiver() as receiver,
        Bar(Path(home), database_url=None) as bar,
    ):
        known = fill(bar, provider, receiver)
        if empty := [name for name, rows in row_counts(bar).items() if not rows]:
            sys.exit(f"tests/support/filling.py leaves these tables empty: {', '.join(empty)}")
        agent = f"/api/agents/{known['agent']['id']}"
        paths = [f"{agent}/{part}" for part in ("history?limit=6", "notes", "traffic", "grants")]
        paths += ["/api/people/me/state", "/api/people/me/evidence"]
        answers, state = (
            {path: ok(bar.owner.get(path)) for path in paths},
            ok(bar.owner.get(f"{agent}/state")),
        )
        answers[f"{agent}/state"] = {name: state[name] for name in STATE}
        BACKUP.parent.mkdir(exist_ok=True)
        BACKUP.unlink(missing_ok=True)
        if (done := bar.cli("backup", str(BACKUP))).exit_code:
            sys.exit(done.output)
        known |= {"at": bar.clock().isoformat(), "batchId": receiver.posts[0].id, "answers": answers}
    BACKUP.with_suffix(".json").write_text(json.dumps(known, ensure_ascii=False, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
