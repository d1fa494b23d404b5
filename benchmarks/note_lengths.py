"""The distinct notes of random evenings, marker included and standing instruction left out, as JSON lines.

uv run python -m benchmarks.note_lengths en > notes.jsonl    # then count them with any tokenizer
"""

import json
import sys
from random import Random

from proofbar.body.figures import Constitution
from proofbar.body.model import Body
from proofbar.cli.simulation.playing import play
from proofbar.cli.simulation.steps import read_steps
from proofbar.packs import builtin_pack

EVENINGS = 100


def notes(language: str) -> set[str]:
    pack, dice, found = builtin_pack(), Random(0), set[str]()
    words, sober = pack.words_in(language), Body(Constitution(pack.body, pack.compounds))
    for _ in range(EVENINGS):
        drinks = dice.choices(list(pack.drinks), k=dice.randint(1, 12))
        steps = read_steps(drinks, pack, language, dice.choice([5, 20, 40]))
        moments = play(steps, sober, pack, words, dice, steps[-1].minute + 12 * 60, today=1)
        found |= {"\n".join((words.body.marker, *moment.lines)) for moment in moments if moment.lines}
    return found


if __name__ == "__main__":
    for note in sorted(notes(sys.argv[1])):
        print(json.dumps(note))
