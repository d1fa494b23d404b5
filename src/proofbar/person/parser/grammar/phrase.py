"""One mention with the known words around it.

    phrase := lead STATE tail

The lead (who, when, negation, degree) and the tail (degree, when, particles) hold known words only. A word
that no table knows is never skipped: it has to pass as the edge of a thought, or the phrase says nothing.
"""

from .. import vocabulary as v
from ..reading import Report, Transition
from ..words import Clause
from .mentions import Mention, ending_of
from .scene import Scene

# How far to look past a phrase for a word that makes a habit of it: "tired after work most days".
LOOK_AHEAD = 12
# Characters in a set phrase (心无旁骛), and in a level that is more than "good" or "big" (充沛).
IDIOM_LENGTH = 4
LONG_LEVEL = 2

VERB = v.LINK | v.FEEL
PAUSE = v.NOW | v.FILLER | v.NAME
# These also name a virtue that one has for good: "I'm calm and patient".
VIRTUES = ("energetic", "focused", "calm")

_SUBJECT = v.SELF | v.MINE
_LEAD = _SUBJECT.union(VERB, v.WAS, v.DEGREE, v.ADVERB, v.NOW, v.NOT, v.FILLER, v.ACTIVITY, v.COMPANION)
# Chinese puts its adverbs before a word, English on either side.
_TAIL = PAUSE.union(v.RESULT, v.OVER, filter(str.isascii, v.DEGREE | v.ADVERB))
_CONJUNCTION = v.AND | v.SO_THAT
_JOINING = _TAIL | _CONJUNCTION
_SHARED = v.NOW | v.WAS | VERB
_VOICED = v.EXCLAIMING | v.RESULT
_EMPHATIC = v.DEGREE | v.RESULT | v.NOW
_FELT = _VOICED | v.NOW | v.FEEL


class Phrase:
    """It reaches no further than the mentions beside it, which end at `floor` and start at `limit`."""

    def __init__(self, clause: Clause, mention: Mention, floor: int, limit: int) -> None:
        words = clause.words
        start = mention.start
        while start > floor and words[start - 1] in _LEAD:
            start -= 1
            if words[start] in _SUBJECT:
                break
        self.named = start < mention.start and words[start] in _SUBJECT
        while self.named and start > floor and words[start - 1] in PAUSE:
            start -= 1
        end = mention.end
        while end < limit and words[end] in _TAIL:
            end += 1
        self.start = start
        self.claim, self.needs, self.word = mention.claim, mention.needs, words[mention.start]
        self.label = self.claim.label if isinstance(self.claim, Report) else None
        self.is_number = isinstance(self.claim, Report) and self.claim.value is not None
        self.is_english = self.word.isascii()
        # The mention is several words: "my head hurts", "can't sleep", 心情不好.
        self.is_compound = mention.end - mention.start > 1
        # Or it is a set phrase, which leaves less doubt than one word does.
        last = words[mention.end - 1]
        shortest = LONG_LEVEL if mention.needs == "measure" else IDIOM_LENGTH
        self.is_long = "-" in last or (not last.isascii() and len(last) >= shortest)

        self.lead, self.tail = words[start : mention.start], words[mention.end : end]
        self.around = {*self.lead, *self.tail, *words[mention.start + 1 : mention.end - 1]}
        self.denials = sum(word in v.NOT for word in self.lead)
        verbs = (self.around & VERB) | (v.UNABLE & {self.word})
        self.in_present_tense = "-" in self.word or any(map(str.isascii, verbs))
        # Set when the message has named this state before: "was tired, not tired now".
        self.ends_earlier = False

        self.word_before = words[start - 1] if start else ""
        self.rest = words[end : end + LOOK_AHEAD]
        self.next_word = words[end] if end < len(words) else ""
        self.asked = clause.end == "?"
        self.opens_clause = not floor and v.AND.issuperset(words[:start])
        self.follows_mention = floor > 0 and _JOINING.issuperset(words[floor:start])
        self.contrasts_mention = floor > 0 and start == floor + 1 and self.word_before in v.BUT
        gap = words[end + (self.next_word in _CONJUNCTION) : limit]
        self.meets_mention = limit < len(words) and _LEAD.issuperset(gap)
        if self.meets_mention and not self.tail and self.next_word not in _CONJUNCTION:
            # 累不累 is a question.
            self.meets_mention = v.NOT.isdisjoint(gap)

    def has(self, role: frozenset[str]) -> bool:
        return not role.isdisjoint(self.around)

    @property
    def is_voiced(self) -> bool:
        """It is exclaimed: "so tired", 累死了."""
        return self.has(_VOICED)

    @property
    def is_emphatic(self) -> bool:
        """It has a degree, or says "now"."""
        return self.has(_EMPHATIC)

    @property
    def is_felt(self) -> bool:
        """It is exclaimed, or says "now" or "feel"."""
        return self.has(_FELT)

    @property
    def is_ongoing(self) -> bool:
        """It is felt, or says "still", "again" or 正在."""
        return self.is_felt or self.has(v.STILL) or self.has(v.PROGRESSIVE)

    @property
    def is_closed(self) -> bool:
        """It ends in a result or in "me", so no other word can carry it on: 困得要命, 吓死我了."""
        return self.has(v.RESULT) or self.word.removesuffix("我")[-1] in v.RESULT or self.needs == "self"

    @property
    def is_sure(self) -> bool:
        """It could be nothing but a person's state, and so needs less proof: "can't sleep", 发烧, 饿了."""
        several = self.is_long or self.is_compound
        spelt_out = not self.is_english and (len(self.word) > 1 or self.has(v.OVER))
        return self.needs == "bare" and (several or spelt_out) and self.word not in v.DESCRIBES_THINGS

    @property
    def only_people_have(self) -> bool:
        """Chinese drops "I" after any topic, so a state that the topic cannot have is the writer's."""
        # A place can be calm, and a lens focused.
        marked = self.needs == "marked" and bool(self.around) and self.label not in VIRTUES
        inward = (self.needs == "bare" or marked) and self.word in v.STATES
        # 多晒太阳，心情好 is advice.
        graded = self.needs == "measure" and (bool(self.around) or self.is_long)
        own = (inward or graded) and self.word not in v.DESCRIBES_THINGS and not self.has(v.THEREUPON)
        # 累得筷子都不想拿: what it does to one shows that someone has it.
        has_effect = self.next_word in v.SO_THAT and self.needs != "owned"
        return not self.is_english and (own or has_effect or self.has(v.FEEL))

    def join(self, previous: "Phrase") -> None:
        """In "I was tired and sad" the second state takes the verb and the time of the first."""
        self.around |= previous.around & _SHARED
        self.in_present_tense |= previous.in_present_tense

    def is_current(self, scene: Scene, *, near: bool) -> bool:
        if self.has(v.WAS):
            return False
        if self.has(v.NOW) or (self.in_present_tense and not scene.story):
            return True
        if scene.maybe_past and not (self.is_voiced or self.has(v.STILL)):
            return False
        # Chinese has no tense, and a long text is mostly a story.
        return near and not (scene.past or scene.story)

    def meaning(self) -> Report | Transition | None:
        if not self.denials:
            return self.claim
        endings = self.around & v.OVER - (v.SOFTENING if self.has(v.LACKING) else set())
        # "Not sleepy now", "not mad at you anymore".
        later = self.tail[:1] == ["now"] or (self.is_english and not v.OVER.isdisjoint(self.rest[:4]))
        is_over = bool(endings) or self.ends_earlier or later
        return ending_of(self.claim) if self.denials == 1 and is_over else None
