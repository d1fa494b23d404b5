"""Measures the parser's accuracy on labelled messages, and its speed.

    python benchmarks/parser.py

It prints counts only: a held-out message that someone has looked at is tuning data from then on.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from proofbar.person.parser import parse
from proofbar.person.parser.message import OWN_WORDS_LIMIT
from proofbar.person.parser.wrappers import MESSAGE_LIMIT

HERE = Path(__file__).resolve().parent
SETS = (
    HERE / "parser_messages" / "held_out.jsonl",
    HERE.parents[1] / "shared" / "data" / "selfreport" / "real.jsonl",
    HERE / "parser_messages" / "tuning.jsonl",
)

# A hook has imported json, and with it re, before it needs the parser.
FIRST_PARSE = """
import json, time
start = time.process_time()
from proofbar.person.parser import parse
parse("今天好累, so stressed")
print(time.process_time() - start)
"""

WORST_CASES = {
    "states": ("我好累", OWN_WORDS_LIMIT),
    "clauses": ("累,", OWN_WORDS_LIMIT),
    "degrees": ("so ", OWN_WORDS_LIMIT),
    "open quotes": (" 'a", OWN_WORDS_LIMIT),
    "tags": ("x<a>", MESSAGE_LIMIT),
    "lines": ("a\n", MESSAGE_LIMIT),
}


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def accuracy(rows: list[dict]) -> str:
    counts: Counter[str] = Counter()
    for row in rows:
        reading = parse(row["text"])
        found = {(report.dimension, report.band) for report in reading.reports}
        found |= {(transition.dimension, "over") for transition in reading.transitions}
        wanted = {*row["reports"].items(), *((dimension, "over") for dimension in row["transitions"])}
        counts.update(right=len(found & wanted), found=len(found), wanted=len(wanted))
    right, found, wanted = counts["right"], counts["found"], counts["wanted"]
    return f"precision {right}/{found} = {right / found:.1%}, recall {right}/{wanted} = {right / wanted:.1%}"


def milliseconds(text: str, repeats: int) -> float:
    start = time.process_time()
    for _ in range(repeats):
        parse(text)
    return 1000 * (time.process_time() - start) / repeats


def main() -> None:
    for path in filter(Path.exists, SETS):
        for language in ("en", "zh"):
            rows = [row for row in rows_of(path) if row["lang"] == language]
            print(f"{path.stem} {language}: {len(rows)} messages, {accuracy(rows)}")

    times = sorted(milliseconds(row["text"], 20) for row in rows_of(SETS[-1]))
    print(f"one message: median {statistics.median(times):.3f} ms, slowest {times[-1]:.3f} ms")
    with tempfile.TemporaryDirectory() as cache:
        # -I and a cache of its own: the first run writes the bytecode that an installed package has.
        command = [sys.executable, "-I", "-X", f"pycache_prefix={cache}", "-c", FIRST_PARSE]
        starts = [float(subprocess.check_output(command)) for _ in range(12)][1:]
    print(f"import and first parse: median {1000 * statistics.median(starts):.1f} ms")
    for name, (unit, limit) in WORST_CASES.items():
        tenth, full = (milliseconds(unit * (size // len(unit)), 3) for size in (limit // 10, limit))
        print(f"nothing but {name}: {tenth:.1f} ms at {limit // 10} characters, {full:.1f} ms at {limit}")


if __name__ == "__main__":
    main()
