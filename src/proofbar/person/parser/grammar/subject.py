"""Whether a phrase is about the writer: by an "I", by the phrase before it, or with the subject dropped."""

from .. import vocabulary as v
from ..words import QUOTED
from .phrase import PAUSE, VERB, VIRTUES, Phrase
from .scene import Scene

# How many words may describe the writer before an "and": "I'm on my third shift this week and so tired".
LONG_PREDICATE = 6
# A clause that opens with this few unknown words may open with a name: 佳佳今天好累.
NAME_LENGTH = 3
# Fewer words than this before "I" may be the subject of a verb that takes it: 医生诊断我焦虑.
WHOLE_THOUGHT = 3

_REACTIONS = ("stressed", "anxious", "scared", "sad", "angry", "annoyed", "happy")
_MARK = v.DEGREE.union(v.RESULT, v.OVER, v.FILLER, v.LINK)
_QUALIFYING = v.SO_THAT | v.IN_PLACE
_CAUSED = v.AFFECTED | v.CAUSING | v.ACTIVITY
_FINISHED = v.OVER | v.DONE
_EDGE = v.BUT.union(v.DOING, v.BECAUSE, v.THEREFORE, v.FILLER, v.NAME, v.OVER, v.ASKING, v.SO_THAT, v.CLOSING)
_NO_FRESH_START = v.OTHER.union(
    v.LEADING_TO, v.NAME, v.MODAL, v.CONSEQUENT, v.WISHING, v.LATER, v.PROMPTED, v.PERIOD
)


def is_writers(phrase: Phrase, scene: Scene, previous: Phrase | None, *, near: bool, alone: bool) -> bool:
    """`previous` is the phrase just before, if that was the writer's.

    `near` is false deep in a long text, and `alone` is true where a bare word could be a report.
    """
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
    if near and phrase.opens_clause and not scene.mid_sentence and phrase.has(v.MUSING):
        return not scene.about_machine
    if (scene.about_other and not _reacts(phrase, scene)) or not (
        near or (phrase.has(v.NOW) and not scene.has_other)
    ):
        return False
    return _starts_afresh(phrase, scene) and _implies_writer(phrase, scene, alone=alone)


def _is_meant(phrase: Phrase, scene: Scene) -> bool:
    """The words before it have made no condition, habit, quote or figure of speech of it."""
    if not scene.asserts or (scene.habit and not (phrase.named and phrase.has(v.NOW))):
        return False
    if scene.after_speech and not (phrase.named and (phrase.is_emphatic or phrase.denials)):
        return False
    # "At parties, I'm anxious", but "in the bath, totally relaxed".
    describes_now = phrase.is_ongoing or (phrase.has(v.DEGREE) and not phrase.named)
    if scene.on_occasion and not (describes_now or phrase.word in v.HAVING):
        return False
    if scene.ironic and phrase.label == "happy":
        return False
    # 头疼 after a topic is about the topic, unless that is the body: 感冒了，头疼.
    has_topic = scene.mid_sentence or phrase.has(_CAUSED)
    return not (phrase.word in v.FIGURATIVE and has_topic and not scene.of_the_body)


def _befalls_writer(phrase: Phrase) -> bool:
    """As in 累死我了 and 气得我想摔键盘, whoever the sentence began with."""
    if phrase.next_word in v.SO_THAT and phrase.needs != "owned":
        return any(word in v.SELF and word not in v.AFFECTED for word in phrase.rest[1:2])
    return phrase.has(v.SUFFERING) and phrase.has(v.OVER)


def _is_listed(phrase: Phrase, previous: Phrase) -> bool:
    contrasted = phrase.contrasts_mention and not previous.denials
    return not phrase.named and (phrase.follows_mention or phrase.opens_clause or contrasted)


def _has_its_verb(phrase: Phrase) -> bool:
    says_enough = phrase.named and phrase.has(v.STRONG) and phrase.has(v.NOW)
    return phrase.needs != "felt" or phrase.has(v.FEEL) or says_enough


def _continues_i_am(phrase: Phrase, scene: Scene) -> bool:
    """After "I'm home and" any state will do. After more, only one that things do not have."""
    longest = LONG_PREDICATE if phrase.needs == "bare" else 1
    return scene.describes_writer and 1 <= scene.content_words <= longest


def _means_satisfied(phrase: Phrase, scene: Scene) -> bool:
    plain = not (phrase.is_emphatic or phrase.has(v.FEEL) or phrase.word_before in v.THEREFORE)
    # 我高兴 on its own is "because I please".
    return phrase.word in v.CONTENTED and plain and (scene.mid_sentence or not phrase.is_english)


# With an "I"


def _names_writer(phrase: Phrase, scene: Scene) -> bool:
    before = phrase.word_before
    since = (before in v.LATER and phrase.has(v.NOW)) or (before in v.AFTERWARDS and scene.content_words > 2)
    if (before in v.INVERTING and not since) or before == QUOTED:
        return False
    if phrase.has(v.CAUSING):
        # "The thing that makes me happy" is a taste.
        return phrase.has(v.DEGREE) and not (before and phrase.is_english)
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
    return stressed and (whole_thought or scene.prompted)


# With no subject


def _reacts(phrase: Phrase, scene: Scene) -> bool:
    """A feeling exclaimed at what someone did is the writer's: 他又迟到，烦死了 and 妈妈住院了，好害怕."""
    if scene.again and phrase.word in v.ANNOYED and phrase.is_voiced:
        return True
    # 奶奶一个人住，好孤单 is about her.
    feeling = phrase.label in _REACTIONS and phrase.only_people_have
    return feeling and phrase.opens_clause and phrase.has(v.OUTBURST) and not scene.about_listener


def _starts_afresh(phrase: Phrase, scene: Scene) -> bool:
    """Something other than a subject has to show that a new thought starts here."""
    before, first = phrase.word_before, phrase.lead[0] if phrase.lead else ""
    if phrase.word in v.HAVING and phrase.word in v.BINDING:
        # "Off work with the flu."
        return (scene.writer_acts or scene.writer_named) and not scene.has_other
    if not before or before in v.BUT or before in v.BECAUSE:
        return True
    if before in v.AND:
        goes_on = (scene.writer_acts or not scene.has_other) and phrase.needs != "owned" and phrase.has(_MARK)
        has_verb = phrase.is_compound or phrase.has(v.FEEL) or phrase.has(v.CARRIER)
        return goes_on or has_verb or phrase.is_sure or phrase.has(v.NOW)
    if before in _NO_FRESH_START:
        return False
    if before.isascii() and phrase.is_english:
        # "Home from the bar still pretty drunk."
        stands_out = (
            phrase.is_sure or phrase.has(v.MUSING) or (phrase.has(v.DEGREE) and phrase.needs != "owned")
        )
        return (
            stands_out
            and scene.writer_acts
            and not (scene.has_other or before in v.BINDING or before in v.OBJECT)
        )
    if scene.about_thing and scene.content_words <= NAME_LENGTH and not scene.has_verb:
        # These seldom follow a name, and often an activity: 倒时差困得不行.
        at_work = phrase.label in ("tired", "distracted") and (phrase.has(v.RESULT) or phrase.is_long)
        at_work = at_work and phrase.needs == "bare" and not (scene.may_be_name or phrase.has(v.NOW))
        return at_work or (first in v.FILLER and phrase.is_voiced)
    # With nothing around it, a short word may end a longer one: 百年孤独.
    set_off = (
        phrase.around or phrase.is_long or phrase.is_compound or before in _FINISHED or before in v.SO_THAT
    )
    whole = bool(set_off) and (phrase.needs == "measure" or phrase.is_sure) and before not in v.DESCRIBING
    if not (whole or phrase.is_ongoing or phrase.denials or phrase.next_word in v.SO_THAT):
        return False
    if before in _FINISHED or scene.writer_acts or first in PAUSE:
        return True
    # After several words that name nobody, a feeling that no thing can have is the writer's.
    inward = phrase.needs == "bare" and phrase.word not in v.DESCRIBES_THINGS and not scene.may_be_name
    return scene.brief and (scene.has_verb or inward)


def _implies_writer(phrase: Phrase, scene: Scene, *, alone: bool) -> bool:
    if phrase.has(v.CARRIER) and not scene.about_thing:
        return True
    # In English any unknown word may be a name, so only Chinese is asked.
    sure = phrase.is_sure and scene.brief and (phrase.is_english or not scene.may_be_name)
    personal = phrase.only_people_have and scene.brief and not scene.may_be_name
    if _addresses_listener(phrase) or _describes_topic(phrase, scene, sure=sure, personal=personal):
        return False
    if phrase.is_english and not phrase.is_ongoing and _goes_on_about_another(phrase):
        return False
    if phrase.has(v.FEEL):
        return True
    now = phrase.has(v.NOW)
    if phrase.meets_mention and phrase.next_word in v.AND:
        return True
    if phrase.word in v.CONTENTED and not phrase.is_voiced:
        # "Happy now" is a retort, and "very happy" a verdict.
        return phrase.has(_MARK) and (now or phrase.has(v.FILLER) or phrase.word_before in v.BUT)
    marked = phrase.is_voiced or phrase.has(_MARK) or bool(phrase.denials) or phrase.next_word in _QUALIFYING
    if (phrase.label, phrase.next_word) in v.COMPLEMENTS and (marked or phrase.needs != "owned"):
        # Only a person is calm about something.
        return True
    if phrase.needs == "owned":
        return now or (bool(phrase.denials) and phrase.label not in VIRTUES and not scene.about_thing)
    paired = phrase.has(v.PAIRING) and phrase.next_word in v.PAIRING
    if sure or paired or phrase.is_number or (phrase.is_compound and not phrase.label):
        return True
    if phrase.is_ongoing or phrase.denials or phrase.has(v.DEGREE) or phrase.has(v.FILLER):
        return True
    if phrase.needs == "measure" and phrase.is_long and personal and not scene.about_thing:
        return True
    return phrase.next_word in v.SO_THAT or (alone and (marked or phrase.is_long or phrase.needs != "marked"))


def _goes_on_about_another(phrase: Phrase) -> bool:
    """People send one sentence as several messages: "getting tired and mixing his thoughts"."""
    joined = phrase.next_word in v.AND or not v.ADVERB.isdisjoint(phrase.tail)
    return joined and not v.NARRATED.isdisjoint(phrase.rest) and v.SELF.isdisjoint(phrase.rest)


def _addresses_listener(phrase: Phrase) -> bool:
    """As in "Feel calm", 这么开心啊, 还难过呢 and the comfort 不难过了啊."""
    soothes = phrase.denials and phrase.has(v.COAXING) and phrase.claim.dimension in ("mood", "stress")
    urges = phrase.has(v.COMMANDING) and not (phrase.is_emphatic or phrase.has(v.STILL) or phrase.is_long)
    return bool(soothes and not phrase.has(v.NOW)) or urges or phrase.has(v.ADDRESSING)


def _describes_topic(phrase: Phrase, scene: Scene, *, sure: bool, personal: bool) -> bool:
    """ "John is home. Very tired." goes on describing John, where "so tired" is a voice."""
    has_it_too = phrase.claim.dimension == "stress" or phrase.label == "focused"
    if scene.about_machine and (phrase.needs != "bare" or has_it_too):
        return True
    # 房间太吵，无法入睡 is what the room does to anyone, and 装系统累死了 what the job does.
    to_anyone = (scene.about_thing or phrase.word in v.DESCRIBES_THINGS) and not phrase.has(v.OUTBURST)
    if scene.about_machine and to_anyone and phrase.claim.dimension != "mood" and not phrase.has(v.NOW):
        return True
    if sure or phrase.denials:
        return False
    if phrase.has(v.ACTIVITY) and not (phrase.is_voiced or phrase.has(v.NOW)):
        return True
    # "Interview in ten minutes, super nervous" has no subject to go on with.
    fragment = phrase.is_english and not scene.has_other and phrase.needs != "owned" and phrase.has(v.DEGREE)
    return scene.about_thing and not (phrase.is_ongoing or personal or fragment)
