"""Whether the next thought starts right after a phrase, in a message that leaves out its punctuation."""

from .. import vocabulary as v
from .phrase import PAUSE, VIRTUES, Phrase
from .scene import is_amount

SUBJECTS = v.OTHER | v.THING | v.MINE
_NO_OBJECT = v.ADVERB.union(v.NOT, v.LATER, v.OPENER, v.ACTIVITY)


def runs_on(phrase: Phrase) -> bool:
    following, rest = phrase.next_word, phrase.rest
    if following in v.AND:
        # "I'm calm and patient" is a character, where "I'm tired and cold" is a state.
        trait = phrase.needs != "bare" and phrase.label in VIRTUES and not phrase.meets_mention
        return not trait or phrase.has(v.FEEL) or phrase.has(v.NOW) or not v.COMPANION.isdisjoint(rest[1:2])
    if v.COMPANION.intersection(rest[:2]) and (following in v.ADVERB or following in v.DEGREE):
        return True
    if any(word in v.FILLER and not word.isascii() for word in phrase.tail):
        return True
    if following in v.MANNER and phrase.is_sure:
        # 醉醺醺地在等代驾.
        return v.OVER.isdisjoint(rest) and (phrase.label != "happy" or not v.PROGRESSIVE.isdisjoint(rest))
    if following in v.DESCRIBING and rest[1:2] == ["我"]:
        # 饥肠辘辘的我.
        return phrase.is_sure and phrase.opens_clause
    if following in v.BINDING and not (following in v.THING and phrase.word in v.CONTENTED):
        return False
    if phrase.tail:
        last = phrase.tail[-1]
        if following in v.SELF or last in PAUSE or last in v.RESUME:
            return True
        if is_amount(following):
            # 难过了好几天 is over, where 难过了好几天了 goes on.
            return phrase.is_sure and (rest[-1] in v.OVER or phrase.label == "ill")
        if following in v.THEN or rest[-1] in v.ASKING:
            # 我累了你信吗 supposes.
            return False
        owned = phrase.named or phrase.is_sure or phrase.denials or phrase.has(v.RESULT)
        if last in v.OVER and phrase.needs != "owned" and owned:
            return True
    return _in_english(phrase) if phrase.is_english else _in_chinese(phrase)


def _in_english(phrase: Phrase) -> bool:
    following, rest = phrase.next_word, phrase.rest
    if not following.isascii():
        return phrase.is_emphatic
    if len(rest) < 2 or not following[0].isalpha() or (following in v.OTHER and rest[1] in v.SAY):
        return False
    sure = phrase.is_sure or phrase.needs == "self"
    # "I have a high pain tolerance" goes on with the same noun.
    complete = sure or (phrase.named and (phrase.needs != "owned" or phrase.is_voiced))
    if not (following in v.SELF or following in SUBJECTS or (complete and phrase.word not in v.HAVING)):
        return False
    if phrase.word in v.CONTENTED:
        # "I'm happy I came" is about coming, unless it is exclaimed.
        return phrase.has(v.EXCLAIMING) and following not in v.LISTENER and following not in v.COPULA
    if phrase.word in v.FEARING and following not in v.SELF:
        return False
    if phrase.word in v.OPINION and not phrase.is_felt:
        # "I'm afraid I can't come."
        return False
    if phrase.word in v.LAMENTING:
        return phrase.named or phrase.has(v.DEGREE)
    if following in v.ARTICLE or following in v.MINE:
        # "Calmed down the kids."
        return phrase.named and phrase.is_emphatic
    if sure or phrase.has(v.EXCLAIMING):
        return True
    return len(rest) > 2 and phrase.needs != "owned" and (phrase.named or following in v.SELF)


def _in_chinese(phrase: Phrase) -> bool:
    """One character may be the start of a longer word, or take an object: 我很烦你."""
    following, rest = phrase.next_word, phrase.rest
    # No Chinese word goes on in letters or digits: 好累 ddl还没赶完.
    if following in v.SELF or (following.isascii() and phrase.is_voiced and phrase.word not in v.FEARING):
        return True
    if rest[-1] in v.ASKING:
        return False
    if len(rest) > 1 and phrase.is_closed:
        # Until 了 or "me" has come, the next word may be an object: 气死他了, 饿死胆小的.
        return phrase.needs == "self" or phrase.has(v.OVER) or following in _NO_OBJECT
    if following in v.LATER and len(rest) > 1 and phrase.is_voiced:
        return True
    if _is_complete(phrase) and not phrase.has(v.EXCESS) and following not in SUBJECTS:
        # 孤零零的树 is a tree.
        return v.DESCRIBING.isdisjoint([phrase.word[-1], *rest])
    if phrase.word in v.FEARING:
        # 我好怕蟑螂 is a trait, where 我好怕他出事 and 我很担心明天的手术 are now.
        if phrase.label == "anxious" and (phrase.is_voiced or phrase.is_sure or phrase.has(v.PROGRESSIVE)):
            return v.MACHINE.isdisjoint(rest)
        return (following in v.NARRATED or following in v.LATER) and phrase.has(v.DEGREE)
    if not phrase.named or len(rest) < 3 or phrase.needs == "owned":
        return False
    if phrase.word in v.CONTENTED or following in v.THING:
        return False
    if len(phrase.word) == 1:
        return phrase.claim.dimension != "mood" and following in SUBJECTS
    return phrase.is_emphatic


def _is_complete(phrase: Phrase) -> bool:
    """A Chinese phrase that is a sentence by itself."""
    following, rest = phrase.next_word, phrase.rest
    if not phrase.is_sure:
        return False
    if phrase.claim.dimension == "health" and (rest[-1] in v.OVER or is_amount(following)):
        # 拉肚子拉一上午了, 发烧三十八度.
        return True
    if is_amount(following) and len(rest) < 3 and rest[-1] not in v.OVER:
        # 提心吊胆一晚上 is over.
        return False
    # 发着烧还得做饭 has a tense of its own.
    tensed = following in v.ADVERB and not v.TENSED.isdisjoint(phrase.word)
    return tensed or phrase.is_long or phrase.is_emphatic
