"""Measures the parser's accuracy on labelled messages, and its speed.

    python benchmarks/parser.py                    the project's sets, then speed
    python benchmarks/parser.py FILE... [--show]   any files of labelled messages

A file has one JSON object a line:

    {"text": "好累啊", "lang": "zh", "reports": ["energy:tired"], "transitions": []}

`reports` may also give bands, as in {"energy": "low"}.

Without --show it prints counts only: a held-out message, once looked at, is tuning data.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from proofbar.person.parser import finding_in, parse, read
from proofbar.person.parser.message import OWN_WORDS_LIMIT
from proofbar.person.parser.reading import SCALED
from proofbar.person.parser.wrappers import MESSAGE_LIMIT

HERE = Path(__file__).resolve().parent
SETS = (
    HERE / "parser_messages" / "held_out.jsonl",
    HERE.parents[1] / "shared" / "data" / "selfreport" / "real.jsonl",
    HERE / "parser_messages" / "tuning_bands.jsonl",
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

NO_STATE = "I found the old radio in the shed, and it still works. What should we cook on Sunday? " * 6

WORST_CASES = {
    "states": ("我好累", OWN_WORDS_LIMIT),
    "clauses": ("累,", OWN_WORDS_LIMIT),
    "degrees": ("so " * 300 + "tired ", OWN_WORDS_LIMIT),
    "open quotes": (" 'a", OWN_WORDS_LIMIT),
    "tags": ("x<a>", MESSAGE_LIMIT),
    "speakers": ("a: 好累\n", OWN_WORDS_LIMIT),
    "lines": ("a\n", MESSAGE_LIMIT),
}


# The sets do not tell these finer labels from their neighbours.
COARSE = {"anxious": "stressed", "annoyed": "angry"}
NEW_LABELS = {"scared", "angry", "lonely", "ill", "pain", "hungry", "sleepless", "tipsy"}


class Row(NamedTuple):
    text: str
    language: str
    wanted: dict[str, set[str]]
    """For each dimension, every right answer: a label, a band or "over"."""
    by_band: bool
    """Such a row speaks of the four dimensions that have a scale, and of no other."""


def rows_of(path: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            rows.append(row_of(json.loads(line)))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            sys.exit(f"{path}, line {number}: not a labelled message ({error!r})")
    return rows


def row_of(row: dict) -> Row:
    by_band = isinstance(row["reports"], dict)
    reports = row["reports"].items() if by_band else (each.split(":") for each in row["reports"])
    wanted: dict[str, set[str]] = {}
    for dimension, answer in reports:
        wanted.setdefault(dimension, set()).add(COARSE.get(answer, answer))
    for dimension in row.get("transitions", ()):
        wanted.setdefault(dimension, {"over"})
    return Row(row["text"], row["lang"], wanted, by_band)


def found_in(row: Row) -> dict[str, str]:
    reports, transitions = parse(row.text)
    found = {
        each.dimension: each.band if row.by_band else COARSE.get(each.label, each.label) for each in reports
    }
    found |= {each.dimension: "over" for each in transitions}
    return {
        dimension: answer for dimension, answer in found.items() if dimension in SCALED or not row.by_band
    }


def counted(rows: list[Row], *, show: bool = False) -> Counter[str]:
    """One item for each dimension of each message. A wrong label is both a false finding and a miss."""
    counts: Counter[str] = Counter()
    for row in rows:
        found = found_in(row)
        right = {dimension for dimension, answer in found.items() if answer in row.wanted.get(dimension, ())}
        counts.update(found=len(found), right=len(right))
        for dimension, answers in row.wanted.items():
            groups = ["first four"] * (dimension in SCALED)
            groups += ["new labels"] * (dimension not in SCALED or answers <= NEW_LABELS)
            counts.update(groups + [f"{group} right" for group in groups if dimension in right])
        if show and not len(right) == len(found) == len(row.wanted):
            false = {dimension: found[dimension] for dimension in found.keys() - right}
            print(f"  {row.text!r}: false {false}, missed {sorted(row.wanted.keys() - right)}")
    return counts


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} = {part / whole:.1%}" if whole else "0/0"


def score(path: Path, *, show: bool) -> None:
    every = rows_of(path)
    for language in sorted({row.language for row in every}):
        rows = [row for row in every if row.language == language]
        counts = counted(rows, show=show)
        recall = ", ".join(
            f"{group} {share(counts[f'{group} right'], counts[group])}"
            for group in ("first four", "new labels")
            if counts[group]
        )
        precision = share(counts["right"], counts["found"])
        print(f"{path.stem} {language}: {len(rows)} messages, precision {precision}, recall: {recall}")


def score_distress() -> None:
    for path in sorted((HERE / "parser_messages" / "distress").glob("*.jsonl")):
        seen: dict[bool, list[bool]] = {True: [], False: []}
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            endings = [each.target_label for each in read(row["text"]).transitions]
            seen[row["distress"]].append("distress" in endings)
        troubled, fine = (share(sum(each), len(each)) for each in seen.values())
        print(f"distress {path.stem}: seen in {troubled} of troubled messages, and {fine} of others")


def milliseconds(text: str, repeats: int) -> float:
    """All that a source does with a message: its speakers, reports and signs of distress."""
    start = time.process_time()
    for _ in range(repeats):
        finding_in(text)
    return 1000 * (time.process_time() - start) / repeats


def speed() -> None:
    times = sorted(milliseconds(row.text, 20) for row in rows_of(SETS[-1]))
    print(f"one message: median {statistics.median(times):.3f} ms, slowest {times[-1]:.3f} ms")
    print(f"{len(NO_STATE)} characters with no state word: {milliseconds(NO_STATE, 200):.3f} ms")
    with tempfile.TemporaryDirectory() as cache:
        # -I and a cache of its own: the first run writes the bytecode that an installed package has.
        command = [sys.executable, "-I", "-X", f"pycache_prefix={cache}", "-c", FIRST_PARSE]
        starts = [float(subprocess.check_output(command)) for _ in range(12)][1:]
    print(f"import and first parse: median {1000 * statistics.median(starts):.1f} ms")
    for name, (unit, limit) in WORST_CASES.items():
        tenth, full = (milliseconds(unit * (size // len(unit)), 3) for size in (limit // 10, limit))
        print(f"nothing but {name}: {tenth:.1f} ms at {limit // 10} characters, {full:.1f} ms at {limit}")


def main() -> None:
    options = argparse.ArgumentParser(description="Measure the parser's accuracy and speed.")
    options.add_argument("files", nargs="*", type=Path, help="score these files and nothing else")
    options.add_argument("--show", action="store_true", help="print each message that was read wrongly")
    chosen = options.parse_args()
    if chosen.show and not chosen.files:
        options.error("--show needs a file, so that no held-out set is shown by accident")
    for path in chosen.files or filter(Path.exists, SETS):
        if not path.is_file():
            options.error(f"no such file: {path}")
        score(path, show=chosen.show)
    if not chosen.files:
        score_distress()
        speed()


if __name__ == "__main__":
    main()
