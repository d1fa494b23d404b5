"""Finds where a clause names a state. Whether it is the writer's, and true now, is for the grammar."""

from collections.abc import Iterator
from typing import NamedTuple

from .. import vocabulary as v
from ..reading import LABELS, Band, Dimension, Label, Report, Transition, labels_for, report_of, transition_of

LOW_BELOW = 0.4
HIGH_ABOVE = 0.6
SCALES = (5, 10, 100)
NUMERIC_CONFIDENCE = 0.95
# How many words may stand between a measure and its level.
REACH = 6

# A good level denied is a bad one: 心情不太好.
_OPPOSITES: dict[Label, Label] = {"energetic": "tired", "focused": "distracted", "happy": "sad"}

_BETWEEN = v.MEASURE_LINK | v.DEGREE | v.ADVERB | v.NOW | v.NOT
_AFTER_LEVEL = v.FILLER.union(v.OVER, v.RESULT, v.SO_THAT, v.RESUME, v.SELF, v.BUT, v.AFFIRMING)
_ADVERBS = v.DEGREE | v.ADVERB
_SUBJECTS_OF_CUED = v.THING.union(v.ALCOHOL, v.BODY, v.SIDE)
_LINKING = _ADVERBS.union(filter(str.isascii, v.MEASURE_LINK))
_CUES = {"tipsy": v.ALCOHOL | v.DRINKING, "pain": v.INJURY | v.BODY, "sleepless": v.BEDTIME}
_BEFORE_AILMENT = v.SEVERITY.union(v.BODY, v.SIDE, v.STRONG)
_PAUSE = v.NOW.union(v.BUT, v.STILL, v.FILLER, v.NAME, v.AND)
_PAUSE_OR_CAUSE = _PAUSE | v.SOURCE
_BODILY = ("ill", "pain", "sleepless")
_OPENING = frozenset().union(v.STATES, v.ENDINGS, v.MEASURES, v.AILMENTS, v.SYMPTOMS, v.EFFORTS, v.CUED)


def _by_longest_atom(words: frozenset[str]) -> dict[str, list[str]]:
    filed: dict[str, list[str]] = {}
    for word in words:
        atom = max(word.split("-"), key=len) if word.isascii() else word[0]
        filed.setdefault(atom, []).append(word.replace("-", ""))
    return filed


_OPENING_BY_ATOM = _by_longest_atom(_OPENING)


class Mention(NamedTuple):
    """Words `start` to `end` of a clause would mean `claim`, given the proof it `needs`."""

    start: int
    end: int
    claim: Report | Transition
    needs: str


def ending_of(claim: Report | Transition) -> Transition | None:
    """Only a state that was put in words can be said to be over."""
    if isinstance(claim, Transition) or claim.value is not None or not claim.label:
        return None
    return transition_of(LABELS[claim.label].ended_by)


def may_mention(atoms: list[str]) -> bool:
    """Every mention holds one of the opening words, and so that word's atoms in a row."""
    joined = "".join(atoms)
    return any(word in joined for atom in _OPENING_BY_ATOM.keys() & atoms for word in _OPENING_BY_ATOM[atom])


def mentions_in(words: list[str], message: frozenset[str]) -> Iterator[Mention]:
    """`message` holds the words of every clause, which decide what "dizzy" and "it hurts" mean."""
    taken = 0
    for at, word in enumerate(words):
        if at < taken or not (word in _OPENING or word[0].isdigit()):
            continue
        mention = (
            _unable(words, at, taken)
            or _measured(words, at)
            or _number_first(words, at)
            or _ailment(words, at, taken)
            or _cued(words, at, taken, message)
            or _symptom(words, at, taken)
            or _named(words, at)
        )
        if mention and not _is_figurative(mention, word, message):
            taken = mention.end
            yield mention


def _cued(words: list[str], at: int, floor: int, message: frozenset[str]) -> Mention | None:
    label = v.CUED.get(words[at])
    if not label or _CUES[label].isdisjoint(message) or (label == "pain" and _symptom(words, at, floor)):
        return None
    # The cue may be the subject: "the vodka just hit", 头好晕.
    subject = _back_over(_LINKING, words, at, floor)
    start = _back_over(_SUBJECTS_OF_CUED, words, subject, floor)
    mention = Mention(
        start if start < subject and v.NOT.isdisjoint(words[start:at]) else at,
        at + 1,
        report_of(label),
        "bare",
    )
    return None if _is_figurative(mention, words[at], message) else mention


def _is_figurative(mention: Mention, word: str, message: frozenset[str]) -> bool:
    """Dizzy from coffee is not tipsy, and a belly that hurts from laughing is not in pain."""
    label = mention.claim.label if isinstance(mention.claim, Report) else None
    if word in v.FIGURATIVE and not v.TASK.isdisjoint(message):
        return True
    if word in v.TEARS and not v.AMUSED.isdisjoint(message):
        return True
    if label == "tipsy":
        return v.ALCOHOL.isdisjoint(message) and not v.SOFT_DRINK.isdisjoint(message)
    return label in ("pain", "sad") and not v.LAUGHING.isdisjoint(message)


def _named(words: list[str], at: int) -> Mention | None:
    word = words[at]
    if word in v.ENDINGS:
        return Mention(
            at, at + 1, transition_of(v.ENDINGS[word]), "owned" if word in v.DESCRIBES_THINGS else "bare"
        )
    # In 精神很紧绷 and "mad hungry" the first word only leads up to the second.
    end = _past_links(words, at)
    leads_on = (word in v.MEASURES or word in v.DEGREE) and not v.STATES.keys().isdisjoint(
        words[end : end + 1]
    )
    if (state := v.STATES.get(word)) and not leads_on:
        return Mention(at, at + 1, report_of(state.label), state.needs)
    return None


def _past_links(words: list[str], at: int) -> int:
    end = at + 1
    while end < min(len(words), at + 1 + REACH) and words[end] in _BETWEEN:
        end += 1
    return end


def _back_over(role: frozenset[str], words: list[str], at: int, floor: int) -> int:
    """Where the run of such words that ends before `at` starts."""
    start = at
    while start > max(floor, at - REACH) and words[start - 1] in role:
        start -= 1
    return start


def _unable(words: list[str], at: int, floor: int) -> Mention | None:
    """As in "Can't seem to sleep", 没法专心, and the end of "too angry to sleep"."""
    if words[at] not in v.EFFORTS:
        return None
    start = _back_over(_ADVERBS, words, at, floor) - 1
    if start < floor:
        return None
    too = start == floor and words[start] in v.PURPOSE and words[start - 2] in v.EXCESS
    if too or words[start] in v.UNABLE:
        return Mention(start, at + 1, report_of(v.EFFORTS[words[at]]), "bare")
    return None


def _symptom(words: list[str], at: int, floor: int) -> Mention | None:
    """As in "My lower back really hurts", 头不疼了."""
    if words[at] not in v.SYMPTOMS:
        return None
    links = _back_over(_BETWEEN, words, at, floor)
    if links > floor and words[links - 1] in v.LIKENING:
        # Any words may say how: 太阳穴突突地疼, 后腰跟针扎一样痛.
        links = next(
            (each for each in range(links, max(floor, links - REACH), -1) if words[each - 1] in v.BODY), links
        )
    if links == floor or words[links - 1] not in v.BODY:
        return None
    start, report = _back_over(v.SIDE | v.BODY, words, links, floor), report_of(v.SYMPTOMS[words[at]])
    if v.NOT.isdisjoint(words[links:at]):
        return Mention(start, at + 1, report, "bare")
    # A plain denial is left to the grammar, which finds nothing in it.
    over = not v.OVER.isdisjoint(words[links : at + 2]) and ending_of(report)
    return Mention(start, at + 1, over, "bare") if over else None


def _ailment(words: list[str], at: int, floor: int) -> Mention | None:
    """As in "The tiredness is gone", "got a nasty cold", 胃病又犯了."""
    if not (label := v.AILMENTS.get(words[at])):
        return None
    start, end = _back_over(_BEFORE_AILMENT, words, at, floor), _past_links(words, at)
    # "So bad" is a verdict here, though it passed as a link.
    end = next((each for each in range(at + 1, end) if words[each] in v.FLARING), end)
    verdict = words[end] if end < len(words) and v.NOT.isdisjoint(words[at:end]) else ""
    report, bodily, ambiguous = report_of(label), label in _BODILY, words[at] in v.DESCRIBES_THINGS
    if verdict in v.GONE:
        needs = "measure" if ambiguous or words[at] in v.MEASURES else "bare"
        return Mention(start, end + 1, transition_of(LABELS[label].ended_by), needs)
    if verdict in v.FLARING and words[at] not in v.MEASURES:
        # "The flu is back" may be news.
        anyones = ambiguous and (start == at or words[start] in v.ARTICLE)
        return None if anyones else Mention(start, end + 1, report, "bare")
    if bodily and (verdict in v.AFFECTED or (verdict.endswith("ing") and words[end + 1 : end + 2] == ["me"])):
        # "This flu has me flat on my back", whatever it is that it does to me.
        return Mention(start, len(words), report, "bare")
    having = words[start - 1] if start > floor else ""
    if having in v.RID_OF and bodily and not (ambiguous and words[start] in v.ARTICLE):
        return Mention(start - 1, at + 1, transition_of(LABELS[label].ended_by), "bare")
    if having in v.HAVING and (bodily or having not in v.BINDING):
        return Mention(start - 1, at + 1, report, "bare")
    # With no verb, the noun has to be a thought of its own: "migraine again", "splitting headache".
    opens = v.FILLER.issuperset(words[:start]) and words[start] not in v.DETERMINER
    ends = (_PAUSE_OR_CAUSE if start < at else _PAUSE).issuperset(words[at + 1 : at + 2])
    # "Fever and chills are common" only starts like one.
    alone = opens and ends and v.COPULA.isdisjoint(words[at + 2 : at + 4]) and v.HABIT.isdisjoint(words)
    if alone and bodily and words[at] not in v.STATES and (not ambiguous or words[at - 1] in v.BODY):
        return Mention(start, at + 1, report, "measure")
    return None


def _measured(words: list[str], at: int) -> Mention | None:
    """As in "My energy is low", 心情不太好, "stress 8/10"."""
    dimension = v.MEASURES.get(words[at]) or v.RATED.get(words[at])
    if not dimension:
        return None
    end = _past_links(words, at)
    denials = sum(word in v.NOT for word in words[at:end])
    if not denials and (number := _number(words, end)):
        return Mention(at, number[1], _numeric(dimension, number[0]), "measure")
    if words[at] in v.RATED:
        return None
    # 好 is a level in 心情好啊, where it was passed as a link, and a degree in 心情好复杂.
    level_follows = end < len(words) and (dimension, words[end]) in v.LEVELS
    if not level_follows and end < len(words) and words[end] not in _AFTER_LEVEL:
        return None
    for last in range(end if level_follows else end - 1, at, -1):
        if not (label := v.LEVELS.get((dimension, words[last]))):
            continue
        needs = "owned" if words[at].isascii() else "measure"
        if not denials:
            return Mention(at, last + 1, report_of(label), needs)
        if denials == 1 and label in _OPPOSITES:
            return Mention(at, last + 1, report_of(_OPPOSITES[label]), needs)
        if denials == 1 and label != "calm" and not v.OVER.isdisjoint(words[last + 1 : last + 2]):
            return Mention(at, last + 2, transition_of(LABELS[label].ended_by), "measure")
    return None


def _number_first(words: list[str], at: int) -> Mention | None:
    """As in "At about 10% energy"."""
    number = _number(words, at)
    if not number or number[1] == len(words) or words[number[1]] not in v.MEASURES:
        return None
    start = _back_over(v.MEASURE_LINK, words, at, 0)
    return Mention(start, number[1] + 1, _numeric(v.MEASURES[words[number[1]]], number[0]), "owned")


def _number(words: list[str], at: int) -> tuple[float, int] | None:
    """A share from 0 to 1 and where it ends. A number with no scale means nothing."""
    amount, unit, scale = (*words[at : at + 3], "", "", "")[:3]
    amount = v.NUMERALS.get(amount, amount)
    if not _is_number(amount):
        return None
    if unit == "%" or unit in v.PERCENT:
        whole, end = 100.0, at + 2
    elif unit in v.POINTS:
        whole, end = (10.0 if float(amount) <= 10 else 100.0), at + 2
    elif (unit == "/" or unit in v.OUT_OF) and _is_number(scale) and float(scale) in SCALES:
        whole, end = float(scale), at + 3
    else:
        return None
    return (round(float(amount) / whole, 4), end) if float(amount) <= whole else None


def _is_number(word: str) -> bool:
    return word.isascii() and word[:1].isdigit()


def _numeric(dimension: Dimension, value: float) -> Report:
    band: Band = "low" if value < LOW_BELOW else "high" if value > HIGH_ABOVE else "mid"
    return Report(dimension, band, "numeric", value, NUMERIC_CONFIDENCE, labels_for(dimension, band)[0])
