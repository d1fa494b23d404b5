"""The passages of a summary that hidden turns are sealed under. Only the app holds them.

Apps wrap a summary in their own words and trim it, so any one of several passages opens the seal.
"""

from proofbar.history.parse.letters import EDGE, clauses_in, unstyled

SHORTEST_SUMMARY = 200
"""In bytes. A shorter one could be guessed."""
_PASSAGE_BYTES = 96
_MOST_PASSAGES = 32
_MOST_SEARCHED = 200_000


def passages_in(text: str) -> list[tuple[bytes, bool]]:
    """The letters from the start of each clause on, and whether there is a long sentence among them."""
    clauses = [letters for _, _, letters in clauses_in(unstyled(text[:_MOST_SEARCHED]))]
    passages = []
    for start in range(len(clauses)):
        passage, longest = b"", 0
        for letters in clauses[start : start + _PASSAGE_BYTES]:
            longest = max(longest, min(len(letters), _PASSAGE_BYTES - len(passage)))
            if len(passage := passage + letters) >= _PASSAGE_BYTES:
                passages.append((passage[:_PASSAGE_BYTES], longest >= EDGE))
                break
    return passages


def sealing_passages(summary: str) -> list[bytes]:
    """Spread over the whole summary. A run of headings and one-word answers could be guessed."""
    if len(summary.encode(errors="replace")) < SHORTEST_SUMMARY:
        return []
    passages = passages_in(summary)
    chosen = list(dict.fromkeys([each for each, is_prose in passages if is_prose] or dict(passages)))
    return chosen[:: -(-len(chosen) // _MOST_PASSAGES) or 1]
