"""What the clause after a phrase can make of it: a list, a quote, a memory, an excuse or a joke."""

from .. import vocabulary as v
from ..words import Clause
from .phrase import Phrase
from .scene import Scene

_NO_NARRATOR = v.SELF | v.NOT | v.LISTENER | v.RESUME
_WRITER = v.SELF | v.OBJECT | v.TO_WRITER
_OWN = v.MINE | v.OBJECT
_ASIDE = v.FILLER | v.BUT
_QUALIFYING = v.NOW | {"really"}
_GOES_ON = v.SELF.union(
    v.RESUME, v.NOW, v.FILLER, v.NAME, v.BUT, v.AND, v.BECAUSE, v.DEGREE, v.ADVERB, v.LISTENER
)


def stands_alone(clauses: list[Clause], at: int) -> bool:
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
    narrates = narrates and _OWN.isdisjoint(following[1:]) and following[0] not in v.THING
    heads_list = len(following) == 1 and len(clauses) - at > 2
    return not (narrates or heads_list)


def undercut(phrase: Phrase, after: list[str], scene: Scene) -> bool:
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
        return after[0] not in _NO_NARRATOR and _WRITER.isdisjoint(after)
    if after[0] in v.LEADING_TO and not phrase.named:
        return True
    return after[0] in v.THEN and not (phrase.has(v.EXCLAIMING) or phrase.has(v.NOW))


def names_whom(phrase: Phrase, following: list[str]) -> bool:
    """In "Worried about Frank, he hasn't called" the pronoun shows that the worry is for a person."""
    one_word = (
        len(phrase.rest) == 2 and (phrase.label, phrase.next_word) in v.COMPLEMENTS and not phrase.asked
    )
    someone = not v.NARRATED.isdisjoint(following[:1]) and v.SAY.isdisjoint(following)
    return one_word and someone and phrase.label == "anxious"


def excuses(phrase: Phrase, lapse: bool) -> bool:
    """With no tense of its own, a state takes that of what it explains: "too tired, didn't go"."""
    explains = phrase.has(v.EXCESS) or phrase.word_before in v.BECAUSE or phrase.next_word in v.SELF
    return lapse and explains and not (phrase.in_present_tense or phrase.word in v.LAMENTING)


def unsaid(phrase: Phrase, following: list[str]) -> bool:
    """As in "I'm thrilled. Not really" and "I'm happy, merge it"."""
    if phrase.next_word or not (words := [word for word in following if word not in _ASIDE]):
        return False
    if len(words) == 1 and words[0] in v.DENYING:
        return True
    if words[0] == "not":
        return not phrase.denials and _QUALIFYING.issuperset(words[1:2])
    return phrase.word in v.CONTENTED and words[0] in v.APPROVING
