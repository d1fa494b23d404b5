from pathlib import Path

import pytest

from benchmarks.parser import counted, rows_of

ROOT = Path(__file__).resolve().parents[2]
SETS = [
    *sorted((ROOT / "benchmarks/parser_messages").glob("*.jsonl")),
    ROOT.parent / "shared/data/selfreport/written.jsonl",
]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_labelled_messages_are_read_precisely_and_mostly_found(path, language):
    if not path.exists():
        pytest.skip("the labelled messages are not here")
    counts = counted([row for row in rows_of(path) if row.language == language])
    assert counts["right"] >= 0.98 * counts["found"] > 0
    for group in ("first four", "new labels"):
        assert counts[f"{group} right"] >= 0.8 * counts[group]
