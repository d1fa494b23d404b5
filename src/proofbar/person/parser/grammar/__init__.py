"""Walks a message clause by clause, and keeps the phrases that are the writer's own, whole and current.

`mentions.py` finds where a state is named, and `phrase.py` gathers the words around it. `scene.py` keeps what
the earlier words have set up. `subject.py` then asks whose state it is, and `boundary.py` whether the
thought ends there.
"""

from collections.abc import Iterator
from itertools import pairwise

from .. import vocabulary as v
from ..distress import tells_of_misfortune
from ..reading import GOOD_STATES, Report, Transition
from ..words import Clause
from .boundary import is_whole
from .mentions import ending_of, mentions_in
from .phrase import Phrase
from .scene import Scene
from .subject import is_writers

# Past this many words a message is a story or a review, where a dropped subject could be anyone.
CHAT_WORDS = 45
# Past this many clauses a word on its own is likely an item of a list.
FEW_CLAUSES = 3
# Past this many, a plain state after some topic may be a step in a story about it.
BRIEF_CLAUSES = 4

_NO_NARRATOR = v.SELF | v.NOT | v.LISTENER
_OWN = v.MINE | v.OBJECT
_FELT = v.NOT | v.EXCLAIMING
_ASIDE = v.FILLER | v.BUT
_QUALIFYING = v.NOW | {"really"}
_GOES_ON = v.SELF.union(
    v.RESUME, v.NOW, v.FILLER, v.NAME, v.BUT, v.AND, v.BECAUSE, v.DEGREE, v.ADVERB, v.LISTENER
)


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
    if any(not v.RETRACT.isdisjoint(clause.words) for clause in clauses):
        return
    chat = sum(len(clause.words) for clause in clauses) <= CHAT_WORDS
    clauses = [
        Clause(_spelt_out(_unconditional(each.words)), each.end) for each in _before_other_voices(clauses)
    ]
    superseded = max((at for at, each in enumerate(clauses) if v.SUPERSEDING & {*each.words}), default=0)
    message = frozenset(word for clause in clauses for word in clause.words)
    lapse = not v.LAPSE.isdisjoint(message)
    scene = Scene(brief=len(clauses) <= BRIEF_CLAUSES)
    previous: Phrase | None = None
    # The state that a later "not anymore" would end.
    earlier: Phrase | None = None
    for at, clause in enumerate(clauses):
        following = clauses[at + 1].words if at + 1 < len(clauses) else []
        after = following if clause.end == "," else []
        near = chat or at == 0
        moves_on = chat and not v.RESUME.isdisjoint(following[:1])
        alone = (len(clauses) <= FEW_CLAUSES or at == 0 or moves_on) and _stands_alone(clauses, at)
        phrase = None
        claimed: list[Report | Transition] = []
        for phrase in _phrases(clause, scene, message):
            own = is_writers(phrase, scene, previous, near=near, alone=alone)
            whole = own and is_whole(phrase)
            whole = whole and not (_undercut(phrase, after, scene) or _unsaid(phrase, following))
            previous = phrase if whole else None
            if earlier and earlier.claim == phrase.claim and phrase.denials and phrase.has(v.NOW):
                phrase.ends_earlier = True
            if own and not phrase.denials and (whole or phrase.next_word in v.PAST or phrase.has(v.WAS)):
                earlier = phrase
            lasts = phrase.has(v.NOW) or phrase.denials or not (at < superseded or _excuses(phrase, lapse))
            if whole and lasts and phrase.is_current(scene, near=near) and (meaning := phrase.meaning()):
                claimed.append(meaning)
        ends_earlier = clause.words[-1] in v.NO_MORE and clause.end != "?" and not scene.about_other
        if earlier and ends_earlier and (ended := ending_of(earlier.claim)):
            claimed.append(ended)
        yield clause, claimed
        if not phrase or phrase.next_word or clause.end != ",":
            previous = None
        _close(clause, scene)


def _unconditional(words: list[str]) -> list[str]:
    """In 听你说完我就不慌了 and 开了灯就不怕了 the cause has happened, so 就 sets no condition."""
    if words[0] not in v.PROMPTED and (words[0] in v.EMBEDDING or v.DONE.isdisjoint(words[1:2])):
        return words
    return [word for word, after in pairwise([*words, ""]) if word not in v.THEREUPON or after not in _FELT]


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


def _stands_alone(clauses: list[Clause], at: int) -> bool:
    """A bare word is a report unless it heads a list or describes whoever comes next: "Tired, she left"."""
    if clauses[at].end != "," or at + 1 == len(clauses):
        return clauses[at].end != ":"
    following = clauses[at + 1].words
    if following[0] in _GOES_ON:
        return True
    # 心情好，胃口就好 is a saying, and "Tired, old man?" a question.
    if not v.CONSEQUENT.isdisjoint(following) or (clauses[at + 1].end == "?" and len(following) < 3):
        return False
    narrates = following[0] in v.OTHER or any(word.endswith("ed") for word in following[1:3])
    narrates = narrates and _OWN.isdisjoint(following[1:])
    heads_list = len(following) == 1 and len(clauses) - at > 2
    return not (narrates or heads_list)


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


def _undercut(phrase: Phrase, after: list[str], scene: Scene) -> bool:
    """The next clause can make a quote, a question, a memory or a condition of this one."""
    if not after or phrase.next_word:
        return False
    # "So tired, poor thing." "Got home, so tired, went to bed."
    elsewhere = after[0] in v.PITYING or (after[0] in v.NARRATING and scene.mid_sentence)
    told = after[0] in v.NARRATED and v.SELF.isdisjoint(after) and not phrase.has(v.EXCLAIMING)
    elsewhere = elsewhere or (told and scene.about_thing)
    if elsewhere and not phrase.named and not phrase.has(v.NOW):
        return True
    if len(after) == 1:
        return after[0] in v.ASKING or after[0] in v.PAST or after[0] in v.UNREAL or after[0] in v.HABIT
    if len(after) == 2 and after[1] in v.THINKING and after[0] not in _NO_NARRATOR:
        return True
    if len(after) <= 3 and after[0] in v.UNREAL:
        return True
    if (len(after) <= 5 and after[-1] in v.SAY) or after[1] in v.SAY:
        return after[0] not in _NO_NARRATOR and v.SELF.isdisjoint(after) and v.OBJECT.isdisjoint(after)
    if after[0] in v.LEADING_TO and not phrase.named:
        return True
    return after[0] in v.THEN and not (phrase.has(v.EXCLAIMING) or phrase.has(v.NOW))


def _excuses(phrase: Phrase, lapse: bool) -> bool:
    """With no tense of its own, a state takes that of what it explains: "too tired, didn't go"."""
    explains = phrase.has(v.EXCESS) or phrase.word_before in v.BECAUSE or phrase.next_word in v.SELF
    return lapse and explains and not (phrase.in_present_tense or phrase.word in v.LAMENTING)


def _unsaid(phrase: Phrase, following: list[str]) -> bool:
    """As in "I'm thrilled. Not really" and "I'm happy, merge it"."""
    if phrase.next_word or not (words := [word for word in following if word not in _ASIDE]):
        return False
    if len(words) == 1 and words[0] in v.DENYING:
        return True
    if words[0] == "not":
        return not phrase.denials and _QUALIFYING.issuperset(words[1:2])
    return phrase.word in v.CONTENTED and words[0] in v.APPROVING
