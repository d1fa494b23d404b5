"""Whether a phrase is about the writer: by an "I", by the phrase before it, or with the subject dropped."""

from .. import vocabulary as v
from ..words import QUOTED
from .no_subject import implies_writer
from .phrase import PAUSE, VERB, Phrase
from .scene import Scene

# How many words may describe the writer before an "and": "I'm on my third shift this week and so tired".
LONG_PREDICATE = 6
# Fewer words than this before "I" may be the subject of a verb that takes it: 医生诊断我焦虑.
WHOLE_THOUGHT = 3

_CAUSED = v.AFFECTED | v.CAUSING | v.ACTIVITY
_EDGE = v.BUT.union(v.DOING, v.BECAUSE, v.THEREFORE, v.FILLER, v.NAME, v.OVER, v.ASKING, v.SO_THAT, v.CLOSING)


def is_writers(phrase: Phrase, scene: Scene, previous: Phrase | None, *, near: bool, alone: bool) -> bool:
    """`previous` is the phrase just before, if that was the writer's.

    `near` is false deep in a long text, and `alone` is true where a bare word could be a report.
    """
    if previous and _goes_on_from(phrase, previous, scene):
        phrase.join(previous)
        return True
    if not _is_meant(phrase, scene):
        return False
    if phrase.needs == "self" or _befalls_writer(phrase):
        return True
    if previous and _is_listed(phrase, previous):
        phrase.join(previous)
        # "Not tired and sad" denies both or one; nobody can tell.
        clear = bool(phrase.lead) or not previous.denials or previous.has(v.OVER)
        return clear and _has_its_verb(phrase)
    if not _has_its_verb(phrase) or _means_satisfied(phrase, scene):
        return False
    if phrase.named:
        return _names_writer(phrase, scene) and _stands_free(phrase, scene, previous)
    if phrase.follows_mention:
        return False
    if phrase.word_before in v.AND and _continues_i_am(phrase, scene):
        phrase.in_present_tense = True
        return True
    return implies_writer(phrase, scene, near=near, alone=alone)


def _goes_on_from(phrase: Phrase, previous: Phrase, scene: Scene) -> bool:
    """As in "Wiped out from the drive and terrified" and "so worried that I can't focus"."""
    if not phrase.is_english or not previous.next_word or previous.denials or scene.unreal or scene.hearsay:
        return False
    if phrase.word_before == "that":
        return phrase.named and previous.is_voiced and phrase.word in v.UNABLE
    # In "so stressed about ending up broke and lonely" it belongs to a verb in the cause.
    if scene.has_other or any(word.endswith("ing") or word in v.INFINITIVE for word in previous.rest[:3]):
        return False
    return phrase.word_before in v.AND and phrase.needs in ("bare", "marked")


def _is_meant(phrase: Phrase, scene: Scene) -> bool:
    """The words before it have made no condition, quote, question or figure of speech of it."""
    # In 等放榜等得我好焦虑, all that came before is the cause.
    caused = phrase.has(v.AFFECTED) and not (phrase.is_english or scene.unreal) and scene.mid_sentence
    caused = caused and phrase.word_before not in v.SAY
    if not (scene.asserts or caused or _breaks_in(phrase, scene)) or _holds_at_other_times(phrase, scene):
        return False
    # 怎么还是这么累 asks only why.
    if scene.wonders and not (phrase.has(v.STILL) or (phrase.named and phrase.has(v.ADDRESSING))):
        return False
    if scene.after_speech and not (phrase.named and (phrase.is_emphatic or phrase.is_long or phrase.denials)):
        return False
    if scene.ironic and phrase.label == "happy":
        return False
    # 头疼 after a topic is about the topic, unless that is the body: 感冒了，头疼.
    has_topic = scene.mid_sentence or phrase.has(_CAUSED)
    return not (phrase.word in v.FIGURATIVE and has_topic and not (scene.of_the_body and scene.brief))


def _breaks_in(phrase: Phrase, scene: Scene) -> bool:
    """ "Shouldn't have had that coffee now I can't sleep" starts anew at "now"."""
    restarts = (
        phrase.is_english
        and phrase.named
        and phrase.lead[0] in PAUSE
        and phrase.word_before not in v.EMBEDDING
    )
    return restarts and scene.content_words >= WHOLE_THOUGHT and not (scene.unreal or scene.hearsay)


def _holds_at_other_times(phrase: Phrase, scene: Scene) -> bool:
    says_now = phrase.has(v.NOW) and (phrase.named or phrase.opens_clause)
    if scene.other_time and not says_now:
        return True
    # 天天加班，好累 exclaims at a habit, and is none itself.
    exclaimed = phrase.has(v.OUTBURST) and not scene.habit_in_clause
    # Losing focus again and again is one state: 老是走神.
    repeats = phrase.label == "distracted" and phrase.word_before in v.REPEATEDLY
    if scene.habit and not (exclaimed or repeats or (phrase.named and says_now)):
        return True
    # "At parties, I'm anxious", but "in the bath, totally relaxed".
    describes_now = phrase.is_ongoing or (phrase.has(v.DEGREE) and not phrase.named)
    return scene.on_occasion and not (describes_now or phrase.word in v.HAVING)


def _befalls_writer(phrase: Phrase) -> bool:
    """As in 累死我了 and 气得我想摔键盘, whoever the sentence began with."""
    if phrase.next_word in v.SO_THAT and phrase.needs != "owned":
        return any(word in v.SELF and word not in v.AFFECTED for word in phrase.rest[1:2])
    return phrase.has(v.SUFFERING) and phrase.has(v.OVER)


def _is_listed(phrase: Phrase, previous: Phrase) -> bool:
    contrasted = phrase.contrasts_mention and not previous.denials
    return not phrase.named and (phrase.follows_mention or phrase.opens_clause or contrasted)


def _has_its_verb(phrase: Phrase) -> bool:
    # Chinese needs none: 有点down.
    borrowed = not all(map(str.isascii, phrase.around & v.DEGREE))
    says_enough = borrowed or (phrase.named and phrase.has(v.STRONG) and phrase.has(v.NOW))
    return phrase.needs != "felt" or phrase.has(v.FEEL) or says_enough


def _continues_i_am(phrase: Phrase, scene: Scene) -> bool:
    """After "I'm home and" any state will do. After more, only one that things do not have."""
    longest = LONG_PREDICATE if phrase.needs == "bare" else 1
    return scene.describes_writer and 1 <= scene.content_words <= longest


def _means_satisfied(phrase: Phrase, scene: Scene) -> bool:
    plain = not (phrase.is_emphatic or phrase.has(v.FEEL) or phrase.word_before in v.THEREFORE)
    # 我高兴 on its own is "because I please".
    retorts = phrase.named and not (phrase.tail or phrase.next_word in v.SO_THAT)
    plain = plain and not phrase.meets_mention
    return phrase.word in v.CONTENTED and plain and (scene.mid_sentence if phrase.is_english else retorts)


def _names_writer(phrase: Phrase, scene: Scene) -> bool:
    before = phrase.word_before
    since = (before in v.LATER and phrase.has(v.NOW)) or (before in v.AFTERWARDS and scene.content_words > 2)
    # 微醺的我现在好快乐.
    since = since or (before in v.DESCRIBING and phrase.has(v.NOW))
    if (before in v.INVERTING and not since) or before == QUOTED:
        return False
    if phrase.has(v.CAUSING):
        # "The thing that makes me happy" is a taste.
        return phrase.has(v.DEGREE) and not (before and phrase.is_english) and phrase.label != "calm"
    if phrase.has(v.MINE):
        return phrase.is_compound or phrase.has(v.FEEL) or (phrase.is_sure and not phrase.is_english)
    # "I drained", "I beat": with no verb before it, one English word is itself the verb.
    is_verb = phrase.is_english and phrase.word.isalpha() and phrase.has(v.PRONOUN) and not phrase.is_compound
    return not is_verb or phrase.has(VERB) or phrase.has(v.WAS)


def _stands_free(phrase: Phrase, scene: Scene, previous: Phrase | None) -> bool:
    """Unknown words before "I" may quote, date or suppose it: "she posted I'm sad", 高考前我很焦虑."""
    before, first = phrase.word_before, phrase.lead[0]
    if not before or phrase.has(v.CAUSING) or first in v.AFFECTED or (phrase.follows_mention and previous):
        return True
    if before in v.AND:
        # "Two beers and I'm sleepy" is a rule.
        return (
            not scene.sets_terms
            or phrase.is_sure
            or phrase.is_ongoing
            or phrase.has(v.DEGREE)
            or phrase.has(v.ADVERB)
        )
    if before in _EDGE or first in PAUSE or not scene.content_words:
        return True
    if phrase.has(v.NOW):
        return not (scene.about_other and before.isascii())
    if before in v.PERIOD or (before in v.BINDING and before.isascii()):
        return False
    if before.isascii():
        # People leave out the comma: "I got the job im over the moon".
        return not scene.about_other or scene.content_words >= WHOLE_THOUGHT
    whole_thought = scene.content_words >= WHOLE_THOUGHT or scene.writer_named or scene.writer_acts
    stressed = phrase.is_emphatic or bool(phrase.denials) or (phrase.is_sure and not scene.may_be_name)
    bursts_out = phrase.has(v.OUTBURST) and scene.brief and not (scene.about_other or scene.may_be_name)
    return bursts_out or (stressed and (whole_thought or scene.prompted))
