"""Readies a message's clauses: cuts off what is in another voice, and spells out what was left implied."""

from itertools import pairwise

from .. import vocabulary as v
from ..words import Clause

_FELT = v.NOT.union(v.EXCLAIMING, v.EVER_SINCE, v.ENDINGS)
_STATED = _FELT.union(v.STATES, v.CUED, v.DEGREE, v.PROGRESSIVE, v.ONSET)


def own_clauses(clauses: list[Clause]) -> list[Clause]:
    if any(not v.RETRACT.isdisjoint(clause.words) for clause in clauses):
        return []
    return [
        Clause(_spelt_out(_unconditional(each.words)), each.end) for each in _before_other_voices(clauses)
    ]


def _before_other_voices(clauses: list[Clause]) -> list[Clause]:
    """Stops at a colon, or at the sentence that turns to translating, quoting or pretending."""
    kept: list[Clause] = []
    sentence = 0
    for clause in clauses:
        if not v.FRAME.isdisjoint(clause.words):
            return kept[:sentence]
        if kept and kept[-1].end == "," and _is_bare_measure(kept[-1], clause):
            clause = Clause(kept.pop().words + clause.words, clause.end)
        elif kept and kept[-1].end == ":":
            heading = kept[-1].words[-1]
            if heading in v.MEASURES and len(kept[-1].words) <= 3:
                clause = Clause(kept.pop().words + clause.words, clause.end)
            elif heading not in v.HEADING and not heading.isdigit():
                break
        kept.append(clause)
        if clause.end not in ",:":
            sentence = len(kept)
    return kept


def _is_bare_measure(clause: Clause, following: Clause) -> bool:
    """As in 心情 好差, where the pause ends nothing."""
    return len(clause.words) == 1 and clause.words[0] in v.MEASURES and following.words[0] in v.DEGREE


def _unconditional(words: list[str]) -> list[str]:
    """In 听你说完我就不慌了 and 开了灯就不怕了 the cause has happened, so 就 sets no condition."""
    happened = not (v.DONE.isdisjoint(words[1:2]) and v.AFTERWARDS.isdisjoint(words[2:]))
    happened = happened or (words[-1] in v.OVER and not v.EVER_SINCE.isdisjoint(words))
    # 出差第二天就病倒了 has one occasion, where 一出差就生病 has many.
    once = not v.ONE_OCCASION.isdisjoint(words)
    if not (once or words[0] in v.PROMPTED) and (words[0] in v.EMBEDDING or not happened):
        return words
    felt = _STATED if once else _FELT
    return [word for word, after in pairwise([*words, ""]) if word not in v.THEREUPON or after not in felt]


def _spelt_out(words: list[str]) -> list[str]:
    """Gives each state its own denial and ending in "not tired or sad anymore" and 不困也不累了."""
    if v.OR.isdisjoint(words):
        return words
    spelt: list[str] = []
    for at, word in enumerate(words):
        if word in v.OR and at > 1 and words[at - 2] in v.NOT and words[at - 1] in v.STATES:
            rest = words[at + 1 : at + 4]
            denial = [] if rest and rest[0] in v.NOT else [words[at - 2]]
            _, state, over = (*denial, *rest, "", "", "")[:3]
            if state in v.STATES and over in v.OVER and (word.isascii() or not denial):
                spelt += [over, *(denial or [word])]
                continue
        spelt.append(word)
    return spelt
