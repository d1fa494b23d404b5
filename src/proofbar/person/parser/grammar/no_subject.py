"""Whether a phrase with no subject is the writer's. People drop "I" all the time, but "she" and "it" too.

It is theirs when nobody else is being talked about, a new thought starts with it, it does not describe the
topic or the listener, and it has the proof that its word needs.
"""

from .. import vocabulary as v
from ..reading import GOOD_STATES, SCALED
from .phrase import PAUSE, VIRTUES, Phrase
from .scene import Scene

# A Chinese word of this many characters or fewer may be the end of a longer one: 百年孤独.
SHORT_WORD = 2

_REACTIONS = ("stressed", "anxious", "scared", "sad", "angry", "annoyed", "happy")
_MARK = v.DEGREE.union(v.RESULT, v.OVER, v.FILLER, v.LINK)
_MODIFYING = v.DEGREE | v.ADVERB
_QUALIFYING = v.SO_THAT | v.IN_PLACE
_FINISHED = v.OVER | v.DONE
_SETTING_OFF = _FINISHED | v.SO_THAT | v.CIRCUMSTANCE
_NO_FRESH_START = v.OTHER.union(
    v.LEADING_TO, v.NAME, v.MODAL, v.CONSEQUENT, v.WISHING, v.LATER, v.PROMPTED, v.PERIOD, v.DAYTIME
)


def implies_writer(phrase: Phrase, scene: Scene, *, near: bool, alone: bool) -> bool:
    if near and phrase.opens_clause and not scene.mid_sentence and phrase.has(v.MUSING):
        return not scene.about_machine
    if scene.about_other and not _reacts(phrase, scene):
        return False
    if not (near or (phrase.has(v.NOW) and not scene.has_other)) or not _starts_afresh(phrase, scene):
        return False
    if phrase.has(v.CARRIER) and not scene.about_thing:
        return True
    if _addresses_listener(phrase) or _is_effect(phrase, scene) or _describes_topic(phrase, scene):
        return False
    return not _goes_on_about_another(phrase) and _has_its_proof(phrase, scene, alone=alone)


def _reacts(phrase: Phrase, scene: Scene) -> bool:
    """A feeling exclaimed at what someone did is the writer's: 他又迟到，烦死了 and 妈妈住院了，好害怕."""
    if phrase.is_english:
        # "U up? Can't sleep."
        return scene.about_listener and phrase.is_sure and phrase.opens_clause and not scene.mid_sentence
    if phrase.word in v.ANNOYED and phrase.is_voiced and (scene.again or phrase.word in v.DESCRIBES_THINGS):
        return True
    # 奶奶一个人住，好孤单 is about her.
    feeling = phrase.label in _REACTIONS or (phrase.label == "calm" and phrase.has(v.FEEL))
    own = phrase.has(v.OUTBURST) or (scene.involves_writer and (phrase.is_voiced or phrase.is_long))
    return feeling and own and phrase.only_people_have and phrase.opens_clause and not scene.about_listener


# A new thought starts with it


def _starts_afresh(phrase: Phrase, scene: Scene) -> bool:
    before = phrase.word_before
    if phrase.word in v.HAVING and phrase.word in v.BINDING:
        # "Off work with the flu."
        return (scene.writer_acts or scene.writer_named) and not scene.has_other
    if not before or before in v.BUT or before in v.BECAUSE:
        return True
    if not (phrase.is_english or scene.has_other) and (before in v.REPEATEDLY or _mounts(phrase, scene)):
        return scene.brief and not scene.may_be_name
    if before in v.AND:
        goes_on = (scene.writer_acts or not scene.has_other) and phrase.needs != "owned" and phrase.has(_MARK)
        has_verb = phrase.is_compound or phrase.has(v.FEEL) or phrase.has(v.CARRIER)
        return goes_on or has_verb or phrase.is_sure or phrase.has(v.NOW)
    if scene.names_partner and (phrase.is_sure or phrase.has(v.RESULT) or phrase.next_word in v.SO_THAT):
        return True
    if before in _NO_FRESH_START and not (before in v.AFTERWARDS and scene.content_words > 2):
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
    return _stands_out(phrase, scene) and _follows_no_subject(phrase, scene)


def _mounts(phrase: Phrase, scene: Scene) -> bool:
    """It grows with what the writer is doing: 越刷越焦虑."""
    return scene.mounting and phrase.has(v.THE_MORE)


def _stands_out(phrase: Phrase, scene: Scene) -> bool:
    """In the middle of a Chinese clause, it is a statement and not part of a noun."""
    before = phrase.word_before
    if phrase.is_ongoing or phrase.denials or phrase.next_word in v.SO_THAT:
        return True
    if before in v.DESCRIBING:
        return False
    set_off = phrase.around or len(phrase.word) > SHORT_WORD or phrase.is_compound or before in _SETTING_OFF
    # 躲在楼梯间哭呢 ends in a particle, as no noun does.
    set_off = set_off or (phrase.word[-1] in v.FILLER and scene.writer_acts and not phrase.next_word)
    if set_off and (phrase.needs == "measure" or phrase.is_sure):
        return True
    # It comes of what the writer does: 抄经抄得很专注, 咬豆腐都痛.
    acts = scene.brief and (scene.writer_acts or before in v.DOING)
    return (
        acts and phrase.has(_MODIFYING) and phrase.needs != "owned" and phrase.word not in v.DESCRIBES_THINGS
    )


def _follows_no_subject(phrase: Phrase, scene: Scene) -> bool:
    """The words before it in a Chinese clause tell of a place, a time or a doing: 工地上中暑了."""
    first = phrase.lead[0] if phrase.lead else ""
    if first in v.FILLER and phrase.is_voiced:
        return True
    if phrase.word_before in v.THING or scene.other_is_subject:
        return False
    if scene.may_open_with_subject:
        # These states seldom follow a name, and often a doing: 倒时差困得不行.
        at_work = phrase.label in ("tired", "distracted") and (phrase.has(v.RESULT) or phrase.is_long)
        return at_work and phrase.needs == "bare" and not (scene.may_be_name or phrase.has(v.NOW))
    if phrase.word_before in _FINISHED or scene.writer_acts or first in PAUSE:
        return True
    # After words that name nobody, a state that no thing can have is the writer's.
    bodily = phrase.is_sure and phrase.claim.dimension not in SCALED
    personal = phrase.only_people_have or phrase.has(v.RESULT) or bodily
    return scene.brief and (scene.has_verb or (personal and not (scene.may_be_name or scene.names_thing)))


# It is about nothing else


def _addresses_listener(phrase: Phrase) -> bool:
    """As in "Feel calm", 这么开心啊, 还难过呢 and the comfort 不难过了啊."""
    soothes = phrase.denials and phrase.has(v.COAXING) and phrase.claim.dimension in ("mood", "stress")
    urges = phrase.has(v.COMMANDING) and not (phrase.is_emphatic or phrase.has(v.STILL) or phrase.is_long)
    # Nobody is told to feel miserable.
    urges = urges and (phrase.claim[:2] in GOOD_STATES if phrase.is_english else not phrase.word_before)
    return bool(soothes and not phrase.has(v.NOW)) or urges or phrase.has(v.ADDRESSING)


def _is_effect(phrase: Phrase, scene: Scene) -> bool:
    """It tells what a thing does to anyone, as reviews do: 房间太吵，无法入睡 and 装系统累死了."""
    if phrase.word in v.IMPERSONAL and scene.mid_sentence and not phrase.has(v.NOW):
        return True
    if not scene.about_machine:
        return False
    # A machine has pressure and focus of its own.
    if phrase.needs != "bare" or phrase.claim.dimension == "stress" or phrase.label == "focused":
        return True
    caused = phrase.claim.dimension != "mood" and (scene.about_thing or phrase.label == "sleepless")
    return (caused or phrase.word in v.DESCRIBES_THINGS) and not (phrase.has(v.OUTBURST) or phrase.has(v.NOW))


def _describes_topic(phrase: Phrase, scene: Scene) -> bool:
    """ "John is home. Very tired." goes on describing John, where "so tired" is a voice."""
    if _is_sure_here(phrase, scene) or phrase.denials:
        return False
    if phrase.has(v.ACTIVITY) and not (phrase.is_voiced or phrase.has(v.NOW)):
        return True
    # "Interview in ten minutes, super nervous" has no subject to go on with.
    no_subject = not scene.has_other or (phrase.label in _REACTIONS and scene.involves_writer)
    fragment = phrase.is_english and no_subject and phrase.needs != "owned" and phrase.has(v.DEGREE)
    # 橘子全卖光了，高兴 follows an event, which has no feelings.
    inward = phrase.needs != "owned" and phrase.word not in v.DESCRIBES_THINGS
    fragment = fragment or (inward and scene.after_event and scene.brief and not scene.may_be_name)
    return scene.about_thing and not (phrase.is_ongoing or fragment or _is_personal_here(phrase, scene))


def _goes_on_about_another(phrase: Phrase) -> bool:
    """People send one sentence as several messages: "getting tired and mixing his thoughts"."""
    if not phrase.is_english or phrase.is_ongoing:
        return False
    joined = phrase.next_word in v.AND or not v.ADVERB.isdisjoint(phrase.tail)
    return joined and not v.NARRATED.isdisjoint(phrase.rest) and v.SELF.isdisjoint(phrase.rest)


def _is_sure_here(phrase: Phrase, scene: Scene) -> bool:
    # In English any unknown word may be a name, so only Chinese is asked.
    return phrase.is_sure and scene.brief and (phrase.is_english or not scene.may_be_name)


def _is_personal_here(phrase: Phrase, scene: Scene) -> bool:
    return phrase.only_people_have and scene.brief and not scene.may_be_name


# It has its proof


def _has_its_proof(phrase: Phrase, scene: Scene, *, alone: bool) -> bool:
    """`vocabulary.State` says what each word needs."""
    following = phrase.next_word
    if phrase.has(v.FEEL) or (phrase.meets_mention and following in v.AND):
        return True
    if phrase.word in v.CONTENTED and not (phrase.is_voiced or following in v.SO_THAT):
        # "Happy now" is a retort, and "very happy" a verdict.
        if scene.after_event and not (phrase.around or following):
            return alone
        return phrase.has(_MARK) and (
            phrase.has(v.NOW) or phrase.has(v.FILLER) or phrase.word_before in v.BUT
        )
    marked = phrase.is_voiced or phrase.has(_MARK) or bool(phrase.denials) or following in _QUALIFYING
    # Only a person is calm about something, or afraid for someone: 担心我妈.
    if (phrase.label, following) in v.COMPLEMENTS and (marked or phrase.needs != "owned"):
        return True
    if phrase.word in v.FEARING and following in v.SELF and not v.OTHER.isdisjoint(phrase.rest[1:2]):
        return len(phrase.word) > 1 or marked
    if phrase.needs == "owned":
        # "Energy is through the roof."
        if (
            phrase.is_compound
            and phrase.is_long
            and not (following or scene.mid_sentence or scene.about_thing)
        ):
            return True
        return phrase.has(v.NOW) or (
            bool(phrase.denials) and phrase.label not in VIRTUES and not scene.about_thing
        )
    # "Exhausted but I can't sleep" heads no list.
    alone = alone or (following in v.BUT and not v.SELF.isdisjoint(phrase.rest[1:2]))
    marked = marked or (phrase.has(v.ADVERB) if phrase.is_english else scene.after_event)
    return _speaks_for_itself(phrase, scene) or (
        alone and (marked or phrase.is_long or phrase.needs != "marked")
    )


def _speaks_for_itself(phrase: Phrase, scene: Scene) -> bool:
    paired = phrase.has(v.PAIRING) and phrase.next_word in v.PAIRING
    if (
        _is_sure_here(phrase, scene)
        or paired
        or phrase.is_number
        or (phrase.is_compound and not phrase.label)
    ):
        return True
    if phrase.is_ongoing or phrase.denials or phrase.has(v.DEGREE) or phrase.has(v.FILLER):
        return True
    if (
        phrase.needs == "measure"
        and phrase.is_long
        and _is_personal_here(phrase, scene)
        and not scene.about_thing
    ):
        return True
    # Late in a story, 气到想报警 tells how it was.
    return phrase.next_word in v.SO_THAT and (scene.brief or phrase.needs == "bare")
