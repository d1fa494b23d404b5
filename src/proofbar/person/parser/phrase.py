"""One mention with the known words around it, and the three tests that it has to pass.

    phrase := lead STATE tail

The lead (who, when, negation, degree) and the tail (degree, when, particles) hold known words only. A word
that no table knows is never skipped: it has to pass as the edge of a thought, or the phrase says nothing.
"""

from . import vocabulary as v
from .mentions import Mention, ending_of
from .reading import Report, Transition
from .scene import Scene, is_amount
from .words import QUOTED, Clause

# How far to look past a phrase for a word that makes a habit of it: "tired after work most days".
LOOK_AHEAD = 12
# How many words may describe the writer before an "and": "I'm on my third shift this week and so tired".
LONG_PREDICATE = 6
# A clause that opens with this few unknown words may open with a name: 佳佳今天好累.
NAME_LENGTH = 3
# Fewer words than this before "I" may be an order: "put on I'm so tired".
WHOLE_THOUGHT = 3
# Characters in a set phrase (心无旁骛), and in a level that is more than "good" or "big" (充沛).
IDIOM_LENGTH = 4
LONG_LEVEL = 2

_SUBJECT = v.SELF | v.MINE
_VERB = v.LINK | v.FEEL
_LEAD = _SUBJECT.union(_VERB, v.WAS, v.DEGREE, v.ADVERB, v.NOW, v.NOT, v.FILLER, v.ACTIVITY, v.COMPANION)
_PAUSE = v.NOW | v.FILLER | v.NAME
# Chinese puts its adverbs before a word, English on either side.
_TAIL = _PAUSE.union(v.RESULT, v.OVER, filter(str.isascii, v.DEGREE | v.ADVERB))
_JOINING = _TAIL | v.AND
_SHARED = v.NOW | v.WAS | _VERB
_MARK = v.DEGREE.union(v.RESULT, v.OVER, v.FILLER, v.LINK)
_VOICED = v.EXCLAIMING | v.RESULT
_EMPHATIC = v.DEGREE | v.RESULT | v.NOW
_FELT_NOW = _VOICED | v.NOW | v.FEEL
_NOT_NOW = v.UNREAL | v.HABIT
_VIRTUES = {("energy", "high"), ("focus", "high"), ("stress", "low")}
_SUBJECTS = v.OTHER | v.THING | v.MINE
# "Can't focus on the input field", "overwhelmed with joy".
_NO_CAUSE = {"focus": v.MACHINE, "stress": v.WELCOME}
_NO_FRESH_START = v.OTHER.union(v.NAME, v.MODAL, v.CONSEQUENT, v.WISHING, v.LATER, v.PROMPTED, v.PERIOD)
_FINISHED = v.OVER | v.DONE
_DONE = v.OVER | v.LAPSE | v.SLEEPLESS
_UNDONE = v.NOT.union(v.VERGING, v.RESUME, v.RESULT, v.ADVERB, v.STATES)
_EDGE = v.BUT.union(v.DOING, v.BECAUSE, v.THEREFORE, v.FILLER, v.NAME, v.OVER, v.ASKING, v.SO_THAT, v.CLOSING)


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
        while self.named and start > floor and words[start - 1] in _PAUSE:
            start -= 1
        end = mention.end
        while end < limit and words[end] in _TAIL:
            end += 1
        self.start = start
        self.claim, self.needs, self.word = mention.claim, mention.needs, words[mention.start]
        self.lead, self.tail = words[start : mention.start], words[mention.end : end]
        self.around = {*self.lead, *self.tail, *words[mention.start + 1 : mention.end - 1]}
        self.denials = sum(word in v.NOT for word in self.lead)
        self.word_before = words[start - 1] if start else ""
        self.rest = words[end : end + LOOK_AHEAD]
        self.next_word = words[end] if end < len(words) else ""
        self.in_present_tense = "-" in self.word or any(map(str.isascii, self.around & _VERB))
        # A phrase of several words leaves less doubt than one word does.
        last = words[mention.end - 1]
        shortest = LONG_LEVEL if mention.needs == "measure" else IDIOM_LENGTH
        self.is_long = "-" in last or (not last.isascii() and len(last) >= shortest)
        # Set when the message has named this state before: "was tired, not tired now".
        self.ends_earlier = False
        self.is_number = isinstance(self.claim, Report) and self.claim.value is not None
        self.asked = clause.end == "?"
        self.opens_clause = not floor and v.AND.issuperset(words[:start])
        self.follows_mention = floor > 0 and _JOINING.issuperset(words[floor:start])
        self.contrasts_mention = floor > 0 and start == floor + 1 and self.word_before in v.BUT
        gap = words[end + (self.next_word in v.AND) : limit]
        self.meets_mention = limit < len(words) and _LEAD.issuperset(gap)
        if self.meets_mention and not self.tail and self.next_word not in v.AND:
            # 累不累 is a question.
            self.meets_mention = v.NOT.isdisjoint(gap)

    def has(self, role: frozenset[str]) -> bool:
        return not role.isdisjoint(self.around)

    # Who

    def is_writers(self, scene: Scene, previous: "Phrase | None", *, near: bool, alone: bool) -> bool:
        """`previous` is the phrase just before, if that was the writer's."""
        if not scene.asserts or (scene.habit and not (self.named and self.has(v.NOW))):
            return False
        if scene.after_speech and not (self.named and (self.has(_EMPHATIC) or self.denials)):
            return False
        if scene.on_occasion and not self.has(_FELT_NOW):
            return False
        if scene.ironic and self.claim[:2] == ("mood", "high"):
            return False
        if self.needs == "self" or (self.has(v.SUFFERING) and self.has(v.OVER)):
            return True
        contrasted = self.contrasts_mention and previous is not None and not previous.denials
        joined = self.follows_mention or self.opens_clause or contrasted
        listed = previous is not None and not self.named and joined
        if previous and listed:
            self.around |= previous.around & _SHARED
            self.in_present_tense |= previous.in_present_tense
        if self.needs == "felt" and not self.has(v.FEEL):
            return False
        if self._means_satisfied(scene) and not listed:
            return False
        if self.named:
            return self._names_writer() and self._stands_free(scene, previous)
        if previous and listed:
            # "Not tired and sad" denies both or one; nobody can tell.
            return bool(self.lead) or not previous.denials or previous.has(v.OVER)
        if self.follows_mention:
            return False
        if self.word_before in v.AND and self._continues_i_am(scene):
            self.in_present_tense = True
            return True
        if near and self.opens_clause and not scene.mid_sentence and self.has(v.MUSING):
            return not scene.about_machine
        complains = scene.again and self.word in v.ANNOYED and self.has(_VOICED)
        if (
            (scene.about_other and not complains)
            or not (near or self.has(v.NOW))
            or not self._starts_afresh(scene)
        ):
            return False
        return self._implies_writer(scene, alone=alone)

    def _continues_i_am(self, scene: Scene) -> bool:
        """After "I'm hungry and" any state will do. After more, only one that things do not have."""
        longest = LONG_PREDICATE if self.needs == "bare" else 1
        return scene.describes_writer and 1 <= scene.content_words <= longest

    def _means_satisfied(self, scene: Scene) -> bool:
        plain = not (self.has(_EMPHATIC) or self.has(v.FEEL) or self.word_before in v.THEREFORE)
        # 我高兴 on its own is "because I please".
        return self.word in v.CONTENTED and plain and (scene.mid_sentence or not self.word.isascii())

    def _names_writer(self) -> bool:
        since = self.word_before in v.LATER and self.has(v.NOW)
        if (self.word_before in v.INVERTING and not since) or self.word_before == QUOTED:
            return False
        if self.has(v.CAUSING):
            # "The thing that makes me happy" is a taste.
            return self.has(v.DEGREE) and not (self.word_before and self.word.isascii())
        if self.has(v.MINE):
            return self.word in v.MEASURES or self.word in v.AILMENTS
        # "I drained", "I beat": with no verb before it, one English word is itself the verb.
        is_verb = self.word.isascii() and self.word.isalpha() and self.has(v.PRONOUN)
        return not is_verb or self.has(_VERB) or self.has(v.WAS)

    def _stands_free(self, scene: Scene, previous: "Phrase | None") -> bool:
        """Unknown words before "I" may quote, date or suppose it: "she posted I'm sad", 高考前我很焦虑."""
        before = self.word_before
        if not before or self.has(v.CAUSING) or (self.follows_mention and previous):
            return True
        if before in v.AND:
            # "Two beers and I'm sleepy" is a rule.
            return not scene.sets_terms or self.has(_VOICED) or self.has(v.NOW)
        if before in _EDGE or self.lead[0] in _PAUSE or not scene.content_words:
            return True
        if self.has(v.NOW) or self.lead[0] in v.AFFECTED:
            return not (scene.about_other and before.isascii())
        if before in v.PERIOD:
            return False
        if scene.prompted:
            return self.has(_EMPHATIC) or bool(self.denials)
        if before.isascii() and scene.content_words > WHOLE_THOUGHT and (self.has(_FELT_NOW) or self.is_long):
            return True
        if before.isascii() and not scene.writer_named:
            return self.has(_VOICED) and scene.content_words >= WHOLE_THOUGHT and not scene.about_other
        return (scene.writer_named and self.has(_EMPHATIC)) or (scene.writer_acts and self.has(_VOICED))

    def _starts_afresh(self, scene: Scene) -> bool:
        """With no subject, something else has to show that a new thought starts here."""
        before = self.word_before
        if not before or before in v.BUT or before in v.BECAUSE:
            return True
        if before in v.AND:
            if scene.writer_acts and self.has(_VOICED) and self.needs != "owned":
                return True
            return self.has(v.FEEL) or self.has(v.CARRIER) or self.has(v.NOW) or self.word in v.ARTICLE
        if before in _NO_FRESH_START or (before.isascii() and self.word.isascii()):
            return False
        if scene.about_thing and scene.content_words <= NAME_LENGTH and before not in _FINISHED:
            return bool(self.lead) and self.lead[0] in v.FILLER and self.has(_VOICED)
        opens = bool(self.lead) and self.lead[0] in _PAUSE and (self.lead[0] in v.FILLER or self.has(_VOICED))
        whole = (self.needs == "measure" or self.word in v.ENDINGS) and before not in v.DESCRIBING
        voiced = whole or self.has(_FELT_NOW) or bool(self.denials)
        return voiced and (before in _FINISHED or scene.writer_acts or opens)

    def _implies_writer(self, scene: Scene, *, alone: bool) -> bool:
        now, voiced = self.has(v.NOW), self.has(_VOICED)
        marked = voiced or self.has(_MARK) or bool(self.denials) or self.next_word in v.SO_THAT
        tired_today = now and self.claim.dimension == "energy"
        if self.has(v.ACTIVITY) and not (voiced or self.denials or tired_today):
            return False
        if self.denials and self.has(v.COAXING) and self.claim.dimension in ("mood", "stress") and not now:
            return False
        if self.has(v.CARRIER) and not scene.about_thing:
            return True
        if scene.about_machine and (self.needs != "bare" or self.claim.dimension in ("focus", "stress")):
            return False
        # "John is home. Very tired." goes on describing John, where "so tired" is a voice.
        personal = self._only_people_have() and scene.brief and not scene.may_be_name
        if scene.about_thing and not (now or voiced or self.denials or personal):
            return False
        if self.has(v.ADDRESSING) or (self.has(v.COMMANDING) and not self.has(_EMPHATIC)):
            return False
        if self.has(v.FEEL):
            return True
        if self.word in v.CONTENTED and not (voiced or (self.has(_MARK) and (now or self.has(v.FILLER)))):
            # "Happy now" is a retort, and "very happy" a verdict.
            return False
        if self.needs == "owned":
            if self.denials and self.claim[:2] not in _VIRTUES:
                return now or not scene.about_thing
            return now and (marked or self.is_long or self.word in v.MEASURES)
        if self.is_number:
            return True
        paired = self.has(v.PAIRING) and self.next_word in v.PAIRING
        if now or voiced or paired or self.denials or self.has(v.DEGREE) or self.has(v.FILLER):
            return True
        if self.needs == "measure" and self.is_long and personal and not scene.about_thing:
            return True
        return self.next_word in v.SO_THAT or (alone and (marked or self.needs != "marked"))

    def _only_people_have(self) -> bool:
        """Chinese drops "I" after any topic, so a state that the topic cannot have is the writer's."""
        inward = self.needs == "bare" and self.word in v.STATES
        # 多晒太阳，心情好 is advice.
        graded = self.needs == "measure" and (bool(self.around) or self.is_long)
        own = (inward or graded) and self.word not in v.DESCRIBES_THINGS and not self.has(v.THEREUPON)
        return not self.word.isascii() and (own or self.has(v.FEEL))

    # Where the thought ends

    def is_whole(self) -> bool:
        """Whether the thought ends here, where an idiom, a noun or a question would go on."""
        following = self.next_word
        if self.has(v.VERGING) and not self.has(v.RESULT):
            return False
        if following in v.BUT and len(self.rest) > 1:
            return True
        if not self.has(_EMPHATIC) and not self.denials and not v.CONSEQUENT.isdisjoint(self.rest[:3]):
            return False
        if following in v.RESUME:
            return self.named or bool(self.denials) or self.has(_EMPHATIC)
        # 不慌了不慌了 is relief, where 不难过了不难过了 is comfort.
        repeated = self.meets_mention and self.denials and self.claim.dimension != "mood"
        if following in v.HEDGING and self.is_number:
            return len(self.rest) == 1 and not self.asked
        if self.asked or (following in v.ASKING and not repeated):
            return False
        if not following or following in v.BECAUSE or following in v.BUT:
            return True
        if following in v.PAST or not _NOT_NOW.isdisjoint(self.rest):
            return False
        return self.meets_mention or self._gives_cause() or self._runs_on()

    def _gives_cause(self) -> bool:
        following = self.next_word
        # "I'm happy here" and "I'm happy waiting" say that something will do.
        content = self.word in v.CONTENTED and self.word.isascii()
        if following in v.ACTIVITY and self.claim[:2] == ("focus", "low") and self.needs == "bare":
            return _PAUSE.union(v.OVER).issuperset(self.rest[1:])
        if len(self.rest) == 1 or (following in v.AFFIRMING and _PAUSE.issuperset(self.rest[1:])):
            personal = (
                self.named or self.has(_FELT_NOW) or self.word in v.MEASURES or self._only_people_have()
            )
            # 带娃超累的 is about minding children.
            personal = personal and (self.named or self.has(v.NOW) or not self.has(v.ACTIVITY))
            return following in v.AFFIRMING and personal and self.has(v.DEGREE) and not content
        if following in v.SO_THAT:
            # 累得睡着了 tells what happened, where 累得快睡着了 and 累得动不了 are a degree.
            happened = not _DONE.isdisjoint(self.rest) and _UNDONE.isdisjoint(self.rest)
            return not (self.tail or happened or self.rest[-1] in v.ASKING)
        if self.has(v.EXCESS) and following in v.PURPOSE:
            return self.needs == "bare" and (self.named or self.claim.dimension == "energy")
        if (self.word, following) in v.STRONG_COMPLEMENTS and self.named and self.has(v.STRONG):
            opinion = not self.has(v.EXCLAIMING) and not v.THING.isdisjoint(self.rest[1:3])
            return not opinion and v.MACHINE.isdisjoint(self.rest) and self.rest[1] not in v.LISTENER
        if following in v.IN_PLACE and not v.NOW.isdisjoint(self.rest[:4]):
            return self.named and not content
        if (self.word, following) in v.COMPLEMENTS:
            return _NO_CAUSE.get(self.claim.dimension, frozenset()).isdisjoint(self.rest)
        if self.has(v.COMMANDING) and following in v.SEQUENCE:
            # "I feel rested after a nap" is what always happens; "I'm feeling" would be now.
            return self.has(v.DEGREE)
        return (
            following in v.SOURCE and isinstance(self.claim, Report) and (self.has(v.DEGREE) or not content)
        )

    def _runs_on(self) -> bool:
        following = self.next_word
        if following in v.AND:
            # "I'm calm and patient" is a character, where "I'm tired and hungry" is a state.
            trait = self.needs == "owned" and self.claim[:2] in _VIRTUES
            return not trait or self.has(v.FEEL) or self.has(v.NOW)
        if v.COMPANION.intersection(self.rest[:2]) and (following in v.ADVERB or following in v.DEGREE):
            return True
        if any(word in v.FILLER and not word.isascii() for word in self.tail):
            return True
        if following in v.BINDING and not (following in v.THING and self.word in v.CONTENTED):
            return False
        if self.tail:
            last = self.tail[-1]
            if following in v.SELF or last in _PAUSE or last in v.RESUME:
                return True
            # 难过了好几天 is over, and 我累了你信吗 supposes.
            if is_amount(following) or following in v.THEN or self.rest[-1] in v.ASKING:
                return False
            return last in v.OVER and self.needs != "owned" and (self.named or self.has(v.RESULT))
        return self._runs_on_in_english() if self.word.isascii() else self._runs_on_in_chinese()

    def _runs_on_in_english(self) -> bool:
        """A new subject starts a new thought, but "I'm happy I came" is about coming, unless exclaimed."""
        following = self.next_word
        if len(self.rest) < 2 or not (following in v.SELF or (self.named and following in _SUBJECTS)):
            return False
        if self.word in v.LAMENTING:
            return self.named or self.has(v.DEGREE)
        if self.word in v.CONTENTED:
            return self.named and self.has(v.EXCLAIMING) and following in v.SELF
        if len(self.rest) < 3 or (self.word in v.FEARING and following not in v.SELF):
            return False
        return self.claim.dimension != "mood" and self.needs != "owned"

    def _runs_on_in_chinese(self) -> bool:
        """One character may be the start of a longer word, or take an object: 我很烦你."""
        if self.next_word in v.SELF:
            return True
        if not self.named or len(self.rest) < 3 or self.rest[-1] in v.ASKING or self.needs == "owned":
            return False
        if self.word in v.CONTENTED or self.word in v.FEARING or self.next_word in v.THING:
            return False
        if len(self.word) == 1:
            return self.claim.dimension != "mood" and self.next_word in _SUBJECTS
        return self.has(_EMPHATIC)

    # When

    def is_current(self, scene: Scene, *, near: bool) -> bool:
        if self.has(v.WAS):
            return False
        if self.has(v.NOW) or (self.in_present_tense and not scene.story):
            return True
        if scene.maybe_past and not self.has(_VOICED):
            return False
        # Chinese has no tense, and a long text is mostly a story.
        return near and not (scene.past or scene.story)

    def meaning(self) -> Report | Transition | None:
        if not self.denials:
            return self.claim
        endings = self.around & v.OVER - (v.SOFTENING if self.has(v.LACKING) else set())
        return ending_of(self.claim) if self.denials == 1 and (endings or self.ends_earlier) else None
