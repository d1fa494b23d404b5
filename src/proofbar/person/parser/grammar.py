"""Decides which mentions are the writer's own, current and asserted.

    clause := boundary lead STATE tail boundary

The lead (who, when, negation, degree) and the tail (degree, when, particles) hold known words only.
A word that no table knows is never skipped: it has to pass as a boundary, or the mention counts for nothing.
"""

from collections.abc import Iterator

from . import vocabulary as v
from .mentions import Mention, ending, mentions_in
from .reading import Band, Dimension, Report, TargetLabel, Transition
from .scene import Scene
from .words import QUOTED, Clause

# Past this many words a message is a story or a review, where a dropped subject could be anyone.
CHAT_WORDS = 45

ENDED: dict[tuple[Dimension, Band], TargetLabel] = {
    ("energy", "low"): "not_tired",
    ("energy", "high"): "not_energetic",
    ("focus", "low"): "not_distracted",
    ("focus", "high"): "not_focused",
    ("stress", "high"): "not_anxious",
    ("stress", "low"): "not_calm",
    ("mood", "low"): "not_sad",
    ("mood", "high"): "not_happy",
}

_SUBJECT = v.SELF | v.MINE
_VERB = v.LINK | v.FEEL
_LEAD = _SUBJECT | _VERB | v.WAS | v.DEGREE | v.ADVERB | v.NOW | v.NOT | v.FILLER | v.ACTIVITY
_PAUSE = v.NOW | v.FILLER | v.NAME
_TAIL = _PAUSE | v.RESULT | v.OVER | {word for word in v.DEGREE | v.ADVERB if word.isascii()}
_NEW_CLAUSE = v.AND | v.BUT | v.BECAUSE
_NOT_NOW = v.PAST | v.UNREAL
_MARK = v.DEGREE | v.RESULT | v.SO_THAT | v.OVER | v.FILLER | v.LINK


def claims_in(clauses: list[Clause]) -> Iterator[Report | Transition]:
    """Everything the writer claims, in the order said."""
    if any(not v.RETRACT.isdisjoint(clause.words) for clause in clauses):
        return
    chat = sum(len(clause.words) for clause in clauses) <= CHAT_WORDS
    clauses = _before_other_voices(clauses)
    scene = Scene()
    earlier: Report | None = None
    for at, clause in enumerate(clauses):
        after = clauses[at + 1].words if at + 1 < len(clauses) and clause.end == "," else []
        mentions = list(mentions_in(clause.words))
        heard, joined = 0, None
        for index, mention in enumerate(mentions):
            limit = mentions[index + 1].start if index + 1 < len(mentions) else len(clause.words)
            phrase = Phrase(clause, mention, mentions[index - 1].end if index else 0, limit)
            for word in clause.words[heard : phrase.start]:
                scene.hear(word)
            heard = phrase.start
            proof = phrase.proof(scene, joined, near=chat or at == 0, alone=len(clauses) <= 3 or at == 0)
            joined = phrase if proof else None
            if proof and phrase.is_whole() and not _undercut(phrase, after):
                if phrase.is_current(scene):
                    yield from phrase.claims()
                elif isinstance(mention.claim, Report) and not phrase.denials:
                    earlier = mention.claim
        for word in clause.words[heard:]:
            scene.hear(word)
        if earlier and clause.words[-1] in v.NO_MORE and clause.end != "?" and not scene.about_other:
            yield ending(ENDED[earlier.dimension, earlier.band])
        scene.end_clause()
        # "I'm not... happy": a pause does not end a denial.
        scene.embedded = clause.end == "," and clause.words[-1] in v.NOT
        if clause.end != ",":
            scene.end_sentence()


def _before_other_voices(clauses: list[Clause]) -> list[Clause]:
    """Stops at a colon, or at the sentence that turns to translating, quoting or pretending."""
    kept: list[Clause] = []
    sentence = 0
    for clause in clauses:
        if not v.FRAME.isdisjoint(clause.words):
            return kept[:sentence]
        if kept and kept[-1].end == ":":
            heading = kept[-1].words[-1]
            if heading in v.MEASURES and len(kept[-1].words) <= 3:
                clause = Clause(kept.pop().words + clause.words, clause.end)
            elif heading not in v.HEADING and not heading.isdigit():
                break
        kept.append(clause)
        if clause.end not in ",:":
            sentence = len(kept)
    return kept


def _undercut(phrase: "Phrase", after: list[str]) -> bool:
    """The next clause can make a question, a condition or a quote of this one."""
    if not after or phrase.next_word:
        return False
    if len(after) <= 3 and not v.SAY.isdisjoint(after[1:]) and after[-1] in v.SAY and after[0] not in v.SELF:
        return True
    if len(after) == 1:
        return after[0] in v.ASKING or after[0] in _NOT_NOW
    return after[0] in v.THEN and after[1] not in v.RESUME and not phrase.has(v.EXCLAIMING)


class Phrase:
    """A mention with the known words on each side of it. They reach no further than `floor` and `limit`."""

    def __init__(self, clause: Clause, mention: Mention, floor: int, limit: int) -> None:
        words = clause.words
        start = mention.start
        while start > floor and words[start - 1] in _LEAD:
            start -= 1
            if words[start] in _SUBJECT:
                break
        self.named = start < mention.start and words[start] in _SUBJECT
        while self.named and start > floor and words[start - 1] in _PAUSE:
            start -= 1
        end = mention.end
        while end < limit and words[end] in _TAIL:
            end += 1
        self.clause, self.mention, self.start, self.end = clause, mention, start, end
        self.word = words[mention.start]
        self.lead, self.tail = words[start : mention.start], words[mention.end : end]
        self.around = {*self.lead, *self.tail, *words[mention.start + 1 : mention.end]}
        self.word_before = words[start - 1] if start else ""
        self.next_word = words[end] if end < len(words) else ""
        self.follows_mention = floor > 0 and start - floor <= (self.word_before in v.AND)
        self.meets_mention = limit < len(words) and _LEAD.issuperset(words[end:limit])
        self.denials = sum(word in v.NOT for word in self.lead)

    def has(self, role: frozenset[str]) -> bool:
        return not role.isdisjoint(self.around)

    def proof(self, scene: Scene, joined: "Phrase | None", *, near: bool, alone: bool) -> bool:
        """Whether the writer is the one in this state, and asserts it."""
        if scene.unreal or scene.hearsay or scene.embedded:
            return False
        if self.mention.needs == "felt" and not self.has(v.FEEL):
            return False
        if self.named:
            return self._names_writer()
        if self.follows_mention:
            if joined:
                self.around |= joined.around & (v.NOW | v.WAS | _VERB)
            return joined is not None and not (joined.denials and not self.lead)
        if self.word_before in v.AND and scene.writer_is:
            self.around.add("am")
            return True
        return not scene.about_other and self._implies_writer(scene, near=near, alone=alone)

    def _names_writer(self) -> bool:
        if self.word_before in v.INVERTING or self.word_before == QUOTED:
            return False
        if self.has(v.MINE):
            return self.word in v.MEASURES or self.word in v.AILMENTS
        # "I drained", "I beat": with no verb before it, one English word is itself the verb.
        is_verb = self.word.isascii() and self.word.isalpha() and "i" in self.lead
        return not is_verb or self.has(_VERB | v.WAS)

    def _implies_writer(self, scene: Scene, *, near: bool, alone: bool) -> bool:
        now, felt = self.has(v.NOW), self.has(v.FEEL) or "am" in self.lead
        if not (near or now) or (self.has(v.ACTIVITY) and not now and not self.has(v.EXCLAIMING)):
            return False
        if not self._starts_afresh(felt=felt):
            return False
        needs = self.mention.needs
        if needs == "measure" or isinstance(self.mention.claim, Transition):
            return not scene.about_machine
        if felt or (self.denials and needs != "owned"):
            return True
        marked = self.has(_MARK) or self.next_word in v.SO_THAT
        if needs == "owned":
            return now and (marked or self.word in v.MEASURES) and not scene.about_machine
        return now or marked or (needs == "bare" and alone)

    def _starts_afresh(self, *, felt: bool) -> bool:
        """With no subject, something else has to show that a new thought starts here."""
        before = self.word_before
        if not before or before in v.BUT or before in v.BECAUSE:
            return True
        if before in v.AND:
            return felt or self.has(v.NOW)
        if before.isascii():
            return False
        opens = bool(self.lead) and (self.lead[0] in v.NOW or self.lead[0] in v.FILLER)
        voiced = self.has(v.EXCLAIMING) or self.has(v.RESULT) or self.has(v.NOW) or bool(self.denials)
        return voiced and (before in v.OVER or (opens and before not in v.OTHER and before not in v.NAME))

    def is_whole(self) -> bool:
        """Whether the thought ends here, where an idiom, a noun or a question would go on."""
        following, claim = self.next_word, self.mention.claim
        if following in v.RESUME or following in v.BUT:
            return self.named or self.has(v.DEGREE) or self.has(v.RESULT) or bool(self.denials)
        if self.clause.end == "?" or following in v.ASKING:
            return False
        if not following or self.meets_mention:
            return True
        rest = self.clause.words[self.end : self.end + 12]
        if following in _NOT_NOW or (following not in _NEW_CLAUSE and not v.UNREAL.isdisjoint(rest)):
            return False
        if following in _NEW_CLAUSE or following in v.SOURCE:
            return True
        if following in v.SO_THAT:
            return not self.tail and len(rest) > 1 and (self.word, following) != ("困", "到")
        if following in v.ABOUT:
            return claim.dimension == "stress" and self.word != "worried" and not self.denials
        if following in v.UPON:
            return claim == Report("focus", "low")
        if following in v.SELF:
            return claim.dimension != "mood" or bool(self.tail) or not following.isascii()
        return bool(self.tail) and self.tail[-1] in _PAUSE and following not in v.BINDING

    def is_current(self, scene: Scene) -> bool:
        if self.has(v.WAS):
            return False
        in_present_tense = any(word.isascii() for word in self.around & _VERB) or "-" in self.word
        return not scene.past or in_present_tense or self.has(v.NOW)

    def claims(self) -> Iterator[Report | Transition]:
        claim = self.mention.claim
        if not self.denials:
            if not self.has(v.NO_MORE):
                yield claim
        elif self.denials == 1 and isinstance(claim, Report) and claim.value is None and self.has(v.OVER):
            yield ending(ENDED[claim.dimension, claim.band])
