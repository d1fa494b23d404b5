"""How often masking would touch a message that it should not, within one couple's chat.

    uv run python -m benchmarks.clauses

Each run of 40 messages is taken as a blackout. The chats in couple_chats/ are model-written.
"""

from pathlib import Path
from statistics import mean

from proofbar.history.parse.letters import LONG, clauses_in, edges_of, unstyled

HIDDEN = 40


def keys_of(message):
    """For each long clause, its letters and then its edges."""
    clauses = (letters for _, _, letters in clauses_in(unstyled(message)) if len(letters) >= LONG)
    return [(letters, *edges_of(letters)) for letters in clauses]


def hit_rate(messages, start, *, spare_sober):
    """The share of the other messages that hold a hidden clause. Each stands for an unrecorded copy."""
    hidden = {key for message in messages[start : start + HIDDEN] for keys in message for key in keys}
    others = messages[:start] + messages[start + HIDDEN :]
    hits = 0
    for at, message in enumerate(others):
        sober = {keys[0] for each in others[:at] + others[at + 1 :] for keys in each} if spare_sober else ()
        hits += any(keys[0] not in sober and not hidden.isdisjoint(keys) for keys in message)
    return hits / len(others)


def main():
    for path in sorted(Path(__file__).with_name("couple_chats").glob("*.txt")):
        messages = [keys_of(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
        starts = range(0, len(messages) - HIDDEN + 1, HIDDEN)
        shared, masked = (
            mean(hit_rate(messages, at, spare_sober=spare) for at in starts) for spare in (False, True)
        )
        print(
            f"{path.stem}: {len(messages)} messages, {mean(map(bool, messages)):.0%} with a long clause, "
            f"{shared:.2%} share one with a blackout, {masked:.2%} share one that was never said sober"
        )


if __name__ == "__main__":
    main()
