"""Whether the thought ends with a phrase, where an idiom, a noun or a question would go on."""

from .. import vocabulary as v
from .phrase import PAUSE, Phrase
from .run_on import SUBJECTS, runs_on
from .scene import is_amount

_NOT_NOW = v.UNREAL | v.HABIT
_PERSONAL = v.MINE.union(v.OTHER - v.LISTENER, v.LATER)
_NEW_THOUGHT = SUBJECTS.union(v.SELF, v.AND, v.RESUME)
# "Can't focus on the input field", "overwhelmed with joy", "drunk on power".
_NO_CAUSE = {"focus": v.MACHINE, "stress": v.WELCOME}
_NO_PLACE = v.MACHINE | v.WELCOME
_DONE = v.OVER | v.LAPSE | v.SLEEPLESS
_UNDONE = v.NOT.union(v.VERGING, v.RESUME, v.RESULT, v.ADVERB, v.STATES)
# Nobody has these as a trait, so any place may follow them.
_PASSING = ("health", "hunger", "drink")


def is_whole(phrase: Phrase) -> bool:
    following, rest = phrase.next_word, phrase.rest
    if phrase.has(v.VERGING) and not (phrase.has(v.RESULT) or phrase.word[-1] in v.RESULT):
        return False
    if following in v.BUT and len(rest) > 1:
        return True
    if not phrase.is_emphatic and not phrase.denials and not v.CONSEQUENT.isdisjoint(rest[:3]):
        return False
    if following in v.RESUME:
        return phrase.named or bool(phrase.denials) or phrase.is_emphatic or phrase.is_sure
    # 没 asks in 累了没, and starts a thought in 一肚子火没处撒.
    denies_more = following in v.NOT and len(rest) > 2 and (phrase.is_long or phrase.is_closed)
    if denies_more and not (phrase.asked or phrase.is_english or rest[-1] in v.ASKING):
        return True
    if phrase.asked or following in v.ASKING:
        return not phrase.asked and _only_seems_to_ask(phrase)
    if not following and phrase.word in v.ALSO_LAUGHTER:
        return phrase.is_ongoing
    if not following or following in v.BECAUSE or following in v.BUT:
        return True
    if phrase.label == "pain" and phrase.is_compound and following in v.UNREAL and rest[1:2] == ["i"]:
        # A neck that hurts when I turn it is hurt now.
        return v.HABIT.isdisjoint(rest)
    if following in v.PAST or not _NOT_NOW.isdisjoint(rest):
        return False
    if not (phrase.named or following in _NEW_THOUGHT or v.COPULA.isdisjoint(rest[1:3])):
        # It is part of a subject: "Sleepless in Seattle is on".
        return False
    if _is_plain_statement(phrase):
        return True
    return phrase.meets_mention or _is_affirmed(phrase) or _gives_cause(phrase) or runs_on(phrase)


def _is_plain_statement(phrase: Phrase) -> bool:
    """An English state that is being felt, or spelt out, is not undone by the details after it."""
    if not phrase.is_english or not phrase.label or phrase.denials or phrase.next_word not in v.DETAILING:
        return False
    if phrase.word in v.SATISFIED or phrase.word in v.OPINION or not _NO_PLACE.isdisjoint(phrase.rest):
        return False
    # "So anxious at parties" is a trait.
    trait = phrase.next_word in v.IN_PLACE or phrase.next_word == "with"
    return phrase.has(v.MUSING) or (
        not trait and (phrase.has(v.EXCLAIMING) or (phrase.is_sure and phrase.is_long))
    )


def _only_seems_to_ask(phrase: Phrase) -> bool:
    """As in 四分吧, 太开心了吧 and 人家好累嘛."""
    following = phrase.next_word
    if following in v.HEDGING and (phrase.is_number or (phrase.label == "happy" and phrase.has(v.EXCESS))):
        return len(phrase.rest) == 1
    if following in v.WHINING and (phrase.named or phrase.is_voiced):
        return len(phrase.rest) == 1
    # 不慌了不慌了 is relief, where 不难过了不难过了 is comfort.
    return phrase.meets_mention and bool(phrase.denials) and phrase.claim.dimension != "mood"


def _means_it_will_do(phrase: Phrase) -> bool:
    """As in "I'm happy here" and "I'm happy waiting"."""
    return phrase.word in v.CONTENTED and phrase.is_english and not phrase.is_felt


def _is_affirmed(phrase: Phrase) -> bool:
    """Only a harmless word is left: 挺累的, "a bit tired is all"."""
    if phrase.next_word not in v.AFFIRMING or not PAUSE.issuperset(phrase.rest[1:]):
        return False
    personal = phrase.named or phrase.is_felt or phrase.word in v.MEASURES or phrase.only_people_have
    # 带娃超累的 is about minding children.
    personal = personal and (phrase.named or phrase.has(v.NOW) or not phrase.has(v.ACTIVITY))
    return (phrase.is_sure or (personal and phrase.has(v.DEGREE))) and not _means_it_will_do(phrase)


def _gives_cause(phrase: Phrase) -> bool:
    """What follows says why, where, how much or for how long."""
    following, rest = phrase.next_word, phrase.rest
    at_it = not v.PROGRESSIVE.isdisjoint(rest[:2])
    if phrase.label == "focused" and not phrase.is_english and (phrase.has(v.PROGRESSIVE) or at_it):
        # 我在专心拼乐高, 我很专心在写报告.
        return v.DESCRIBING.isdisjoint(rest)
    if following in v.ACTIVITY and phrase.claim.dimension == "focus" and phrase.needs == "bare":
        return PAUSE.union(v.OVER).issuperset(rest[1:])
    if phrase.label == "distracted" and phrase.word in v.UNABLE and not phrase.is_english:
        # 没法专心画图.
        return v.DESCRIBING.isdisjoint(rest) and rest[-1] not in v.ASKING
    if phrase.label == "ill" and phrase.word.endswith("-of"):
        # "Running a fever of 102."
        return is_amount(following)
    if len(rest) == 1:
        return False
    if following in v.SO_THAT:
        # 累得睡着了 tells what happened, where 累得快睡着了 and 累得动不了 are a degree.
        happened = not _DONE.isdisjoint(rest) and _UNDONE.isdisjoint(rest)
        # 气得我妈直哭 is about her.
        anothers = not v.OTHER.isdisjoint(rest[1:3] if rest[1] in v.SELF else rest[1:2])
        return not (phrase.tail or happened or anothers or rest[-1] in v.ASKING)
    if phrase.has(v.EXCESS) and following in v.PURPOSE:
        return (
            phrase.needs != "owned" and phrase.label != "happy" and (phrase.named or phrase.needs == "bare")
        )
    if (phrase.label, following) in v.COMPLEMENTS:
        return not phrase.is_number and _is_about_something(phrase)
    if following in v.IN_PLACE:
        return not _means_it_will_do(phrase) and _is_here(phrase)
    if following in v.LASTING and (is_amount(rest[1]) or following not in v.PURPOSE):
        # "I'm depressed for months" is what happens each time; "I've been" would be now.
        return not _means_it_will_do(phrase) and (not phrase.named or phrase.has(v.PRONOUN))
    if following in v.SEQUENCE and not phrase.label:
        # "The headache wore off after lunch."
        return True
    if phrase.has(v.COMMANDING) and following in v.SEQUENCE:
        # "I feel rested after a nap" is what always happens; "I'm feeling" would be now.
        return phrase.has(v.DEGREE)
    is_cause = following in v.SOURCE or (following.endswith("ing") and phrase.needs != "owned")
    return is_cause and bool(phrase.label) and (phrase.has(v.DEGREE) or not _means_it_will_do(phrase))


def _is_about_something(phrase: Phrase) -> bool:
    """ "I'm worried about the cache" is an opinion, where "I'm so worried about her" is a state."""
    following, *what = phrase.rest
    if not _NO_CAUSE.get(phrase.claim.dimension, frozenset()).isdisjoint(what):
        return False
    if what[0] in v.OBJECT and not phrase.named:
        # "Angry at me."
        return False
    if following in v.OF:
        # "Scared of spiders" is a trait, where "scared of this thunder" is now.
        return len(what) > 1 and (what[0] in v.THING or what[0] in v.EMBEDDING)
    if phrase.label == "happy":
        # "I'm happy with that" is a verdict, "excited for it" a hope, and "so happy to help" a courtesy.
        courteous = phrase.word in v.CONTENTED and following in v.PURPOSE
        return not courteous and (phrase.is_sure or (phrase.is_felt and phrase.needs != "felt"))
    # "Anxious to see it" is eager.
    eager = following in v.INFINITIVE and phrase.label == "anxious"
    opinion = eager or (phrase.word in v.OPINION and following not in v.TOWARDS)
    if phrase.is_ongoing or not opinion:
        return True
    if not v.MACHINE.isdisjoint(what):
        return False
    personal = phrase.label == "anxious" and not eager and not _PERSONAL.isdisjoint(what[:2])
    return personal or (phrase.has(v.STRONG) and v.THING.isdisjoint(what[:2]))


def _is_here(phrase: Phrase) -> bool:
    """ "Anxious in crowds" is a trait, where "anxious in this crowd" is now."""
    place = phrase.rest[1:]
    definite = is_amount(place[0]) or place[0] in v.THING or place[0] in v.MINE
    definite = (
        definite or phrase.is_long or (place[0] in v.ARTICLE and (phrase.is_felt or phrase.word in v.TEARS))
    )
    here = definite or not v.NOW.isdisjoint(place[:4]) or phrase.claim.dimension in _PASSING
    return here and _NO_PLACE.isdisjoint(place)
