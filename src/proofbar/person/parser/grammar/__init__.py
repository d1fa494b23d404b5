"""Walks a message clause by clause, and keeps the phrases that are the writer's own, whole and current.

`clauses.py` readies the clauses, `mentions.py` finds where a state is named, and `phrase.py` gathers the
words around it. `scene.py` keeps what the earlier words have set up. Each phrase then meets three questions:

    Whose state is it?            `subject.py`, and `no_subject.py` where there is no "I"
    Does the thought end there?   `boundary.py`, and `run_on.py` where there is no punctuation
    Does it still stand?          `next_clause.py`
"""

from collections.abc import Iterator

from .. import vocabulary as v
from ..distress import tells_of_misfortune
from ..reading import GOOD_STATES, Report, Transition
from ..words import Clause
from .boundary import is_whole
from .clauses import own_clauses
from .mentions import ending_of, mentions_in
from .next_clause import excuses, names_whom, stands_alone, undercut, unsaid
from .phrase import Phrase
from .scene import Scene
from .subject import is_writers

# Past this many words a message is a story or a review, where a dropped subject could be anyone.
CHAT_WORDS = 45
# Past this many, a formal word is enough to show that.
FEW_WORDS = 8
# Past this many clauses a word on its own is likely an item of a list.
FEW_CLAUSES = 3
# Past either of these, a plain state after some topic may be a step in a story about it.
BRIEF_CLAUSES, BRIEF_WORDS = 4, 30


def claims_in(clauses: list[Clause]) -> list[Report | Transition]:
    """Everything the writer claims, in the order said. A misfortune takes back the good states before it."""
    claims: list[Report | Transition] = []
    good = False
    for clause, claimed in _claims_by_clause(clauses):
        if good and tells_of_misfortune(_as_text(clause)):
            claims, good = [claim for claim in claims if claim[:2] not in GOOD_STATES], False
        claims += claimed
        good = good or any(claim[:2] in GOOD_STATES for claim in claimed)
    return claims


def _as_text(clause: Clause) -> str:
    return "".join(f" {word}" if word.isascii() else word for word in clause.words)


def _claims_by_clause(clauses: list[Clause]) -> Iterator[tuple[Clause, list[Report | Transition]]]:
    length = sum(len(clause.words) for clause in clauses)
    prose = any(not v.FORMAL.isdisjoint(clause.words) for clause in clauses) and length > FEW_WORDS
    chat = length <= CHAT_WORDS
    clauses = own_clauses(clauses)
    superseded = max((at for at, each in enumerate(clauses) if v.SUPERSEDING & {*each.words}), default=0)
    message = frozenset(word for clause in clauses for word in clause.words)
    lapse = not v.LAPSE.isdisjoint(message)
    scene = Scene(brief=len(clauses) <= BRIEF_CLAUSES and length <= BRIEF_WORDS)
    previous: Phrase | None = None
    # The state that a later "not anymore" would end.
    earlier: Phrase | None = None
    for at, clause in enumerate(clauses):
        following = clauses[at + 1].words if at + 1 < len(clauses) else []
        after = following if clause.end == "," else []
        moves_on = chat and not v.RESUME.isdisjoint(following[:1])
        alone = (len(clauses) <= FEW_CLAUSES or at == 0 or moves_on) and stands_alone(clauses, at)
        phrase = None
        claimed: list[Report | Transition] = []
        for phrase in _phrases(clause, scene, message):
            # An outburst is speech, whatever words stand around it.
            near = (chat or at == 0) and (not prose or phrase.has(v.OUTBURST))
            own = is_writers(phrase, scene, previous, near=near, alone=alone)
            whole = own and (is_whole(phrase) or names_whom(phrase, following))
            whole = whole and not _is_verdict(phrase, message)
            whole = whole and not (undercut(phrase, after, scene) or unsaid(phrase, following))
            previous = phrase if whole else None
            if earlier and earlier.claim == phrase.claim and phrase.denials and phrase.has(v.NOW):
                phrase.ends_earlier = True
            if own and not phrase.denials and (whole or phrase.next_word in v.PAST or phrase.has(v.WAS)):
                earlier = phrase
            lasts = phrase.has(v.NOW) or phrase.denials or not (at < superseded or excuses(phrase, lapse))
            if whole and lasts and phrase.is_current(scene, near=near) and (meaning := phrase.meaning()):
                claimed.append(meaning)
        ends_earlier = clause.words[-1] in v.NO_MORE and clause.end != "?" and not scene.about_other
        if earlier and ends_earlier and (ended := ending_of(earlier.claim)):
            claimed.append(ended)
        yield clause, claimed
        if not phrase or phrase.next_word or clause.end != ",":
            previous = None
        _close(clause, scene)


def _is_verdict(phrase: Phrase, message: frozenset[str]) -> bool:
    """As in "Great camera, couldn't be happier"."""
    return phrase.word in v.SATISFIED and not (phrase.is_felt or v.REVIEWING.isdisjoint(message))


def _phrases(clause: Clause, scene: Scene, message: frozenset[str]) -> Iterator[Phrase]:
    """Yields each phrase when the scene has heard the words before it."""
    mentions = list(mentions_in(clause.words, message))
    heard = 0
    for at, mention in enumerate(mentions):
        floor = mentions[at - 1].end if at else 0
        limit = mentions[at + 1].start if at + 1 < len(mentions) else len(clause.words)
        phrase = Phrase(clause, mention, floor, limit)
        for word in clause.words[heard : phrase.start]:
            scene.hear(word)
        yield phrase
        # The phrase's own "not" denies that state and no other.
        for word in phrase.lead:
            if word not in v.NOT:
                scene.hear(word)
        heard = mention.start
    for word in clause.words[heard:]:
        scene.hear(word)


def _close(clause: Clause, scene: Scene) -> None:
    # 面试前, 故事里: a time or a place on its own is where the rest of the sentence happens.
    scene.story |= clause.words[-1] in v.PERIOD
    scene.pause()
    scene.hearsay |= len(clause.words) > 1 and clause.words[-1] in v.INTRODUCING
    scene.end_clause()
    if clause.end == ",":
        # "I'm not... happy": a pause does not end a denial.
        scene.embedded = clause.words[-1] in v.NOT and clause.words[-1] not in v.LACKING
    else:
        scene.end_sentence()
