"""What the words so far have set up: whose story this is, when it happens, and whether it is asserted."""

from .. import vocabulary as v

# Fewer words than this after "said" may be the start of a quote: 他说算了，我累了.
REPORTED_WORDS = 3
# A word this near the start of its clause is what the clause is about.
TOPIC_WORDS = 3
# A clause that opens with this few unknown words may open with a name: 佳佳今天好累.
NAME_LENGTH = 3

_DATED = v.PAST.union(v.STATES, v.MEASURES)
_SPEAKERS = v.SELF.union(v.OBJECT, v.MINE, v.LISTENER, v.FILLER, v.RESUME, v.STATES, v.ASKING, v.NAME)
_WRITER = v.SELF | v.OBJECT
_VERB = v.LINK | v.FEEL
_SLIGHT = _VERB.union(
    v.SELF, v.MINE, v.ARTICLE, v.NOW, v.PAST, v.FILLER, v.ADVERB, v.DEGREE, v.AND, v.BUT, v.BECAUSE
)
_BODILY = v.BODY.union(v.INJURY, v.AILMENTS, v.SLEEPLESS, v.ALCOHOL)
_RESTARTING = frozenset(filter(str.isascii, v.FILLER | v.NOW))
_PREPOSITION = v.IN_PLACE.union(link for _, link in v.COMPLEMENTS)
_AFTER_STATE = v.SO_THAT | v.PAIRING
_NO_NAME_END = v.DONE | v.SO_THAT | v.CIRCUMSTANCE
_OPENING = v.OPENER.union(v.IN_PLACE, v.BODY, v.INJURY, v.AILMENTS, v.ACTIVITY, v.STATES, v.MEASURES, v.NAME)
_NO_SUBJECT = _OPENING.union(v.CIRCUMSTANCE, v.TO_WRITER)


def is_amount(word: str) -> bool:
    return word in v.AMOUNT or word[:1].isdigit()


class Scene:
    def __init__(self, *, brief: bool) -> None:
        self.brief = brief
        # These last until a later word says otherwise.
        self.about_other = self.about_thing = self.about_machine = self.past = self.ironic = False
        # What the last clauses were about may be a person after all.
        self.may_be_name = False
        # Something other than the writer has been a subject, or someone else has been named.
        self.has_other = False
        self.of_the_body = self.about_listener = False
        # The last clause told, in Chinese, that something has happened.
        self.after_event = False
        self.end_sentence()
        self.end_clause()

    def end_sentence(self) -> None:
        self.unreal = self.habit = self.hearsay = self.mid_sentence = self.on_occasion = self.story = False
        self.again = self.involves_writer = self.after_speech = self.other_time = False
        # Just now, or a first time: only an exclaimed state is still going on.
        self.maybe_past = False

    def end_clause(self) -> None:
        self.embedded = self.prompted = self.names_partner = self.wonders = self.habit_in_clause = False
        self._past_before, self._habit_before = self.past, self.habit
        self._just_happened = self._says = self._reports = self._quoting = self._has_ended = False
        self._since_say = 0
        # The clause opened with a verb, so it tells what the writer did: 写了一下午代码.
        self.writer_acts = self.has_verb = False
        # The clause opened with an amount or an order: "two beers", "hug me".
        self.sets_terms = False
        self.writer_named = self._writer_is = self._writer_does = self.names_thing = False
        self.mounting = False
        # Someone is named in a clause that did not open with the writer's doing: 一岁的女孩翩翩.
        self.other_is_subject = False
        self.content_words = 0
        self._opening: list[str] = []
        self._last_word = ""

    def pause(self) -> None:
        """A clause that told a whole event, or reported speech in the third person, binds no later one."""
        # In 团子考完了 a verb that people do shows that the first two characters are a name.
        named = self.about_thing and not _OPENING.isdisjoint(self._opening[2:3])
        self.after_event = self._has_ended and not (named or self._last_word.isascii())
        if self._just_happened and self._has_ended and not self._past_before:
            self.past, self.maybe_past = False, True
        if self._says and not self._reports and self._since_say > 1:
            self.hearsay = False
        # "Kids screaming" is a noise, and quotes nothing.
        self.hearsay &= not (self._says and self._last_word in v.NOISE)
        goes_on = self._quoting or self._last_word in v.BINDING
        if self._reports and self._since_say >= REPORTED_WORDS and not goes_on:
            self.hearsay, self.after_speech = False, True

    @property
    def asserts(self) -> bool:
        return not (self.unreal or self.hearsay or self.embedded)

    @property
    def describes_writer(self) -> bool:
        """The clause is "I'm hungry" so far, and "and" would add another thing that the writer is."""
        return self._writer_is and not self.about_other and not (self._writer_does and self.content_words > 1)

    @property
    def may_open_with_subject(self) -> bool:
        """The Chinese clause so far could be a name that no table knows, even a pet's: 团子, 来福."""
        if self.has_verb or len(self._opening) > NAME_LENGTH:
            return False
        if self.about_thing:
            return not _NO_SUBJECT.issuperset(self._opening)
        return len(self._opening) == len("".join(self._opening)) == 2

    def hear(self, word: str) -> None:
        if word in v.BUT:
            self.end_sentence()
            self.end_clause()
        elif word in v.AND or word in v.THEREFORE:
            self.embedded = self.on_occasion = False
            self.hearsay &= (self._quoting or self._since_say < 1) and self._last_word not in v.NOISE
        elif word in _RESTARTING and self.content_words >= REPORTED_WORDS:
            # "Next in line for the zipline omg im so scared."
            self.embedded = False
        self._hear_framing(word)
        self._hear_telling(word)
        self._hear_cause(word)
        self._hear_who(word)
        self._hear_when(word)
        self._last_word = word

    def _hear_framing(self, word: str) -> None:
        """What keeps the words after it from being asserted."""
        # "That run" names a thing, where "you know that" opens a clause.
        points = word in v.THING and (not self.content_words or self._last_word in _PREPOSITION)
        # "Think I'm ill" has dropped its "I".
        hedges = word in v.WONDERING or (word in v.GUESSING and not self._last_word)
        self.embedded |= word in v.EMBEDDING and not (points or hedges)
        self.embedded |= word in v.PLACING and not self.content_words
        # In 怕得睡不着 and 又怕又孤单, 怕 is the state and opens no clause.
        self.embedded &= not (word in _AFTER_STATE and self._last_word in v.STATES)
        self.wonders |= word in v.WONDERING
        self.unreal |= word in v.UNREAL and word not in v.OCCASION
        self.ironic |= word in v.IRONIC

    def _hear_cause(self, word: str) -> None:
        self.again |= word in v.PAIRING
        self.mounting |= self._last_word in v.THE_MORE and (word in v.OPENER or word in v.ACTIVITY)
        self.prompted |= word in v.PROMPTED and not self.content_words
        self.involves_writer |= word in v.TO_WRITER
        self.of_the_body |= word in _BODILY
        # In 被他气死了 and 陪客户喝多了 the person just named is not the subject.
        self.names_partner = self._last_word in v.PARTNERING and self.content_words == 1 and word in v.OTHER
        if not self.writer_named and self.content_words <= 1:
            self.sets_terms |= word in v.OBJECT if self.content_words else is_amount(word)
        # "Three deadlines tomorrow" is one occasion.
        self.sets_terms &= word not in v.NOW and word not in v.DATE
        self.on_occasion |= word in v.SETTING and not self.mid_sentence and not self.writer_named
        self.on_occasion &= word not in v.NOW

    def _hear_when(self, word: str) -> None:
        self.past = word in v.PAST or (self.past and word not in v.NOW and word not in v.SLEEPLESS)
        if word in v.DESCRIBING and self._last_word in v.PAST and self.writer_acts:
            self.past = self._past_before
        self.maybe_past |= word in v.FIRST
        self.story |= word in v.SELF and self._last_word in v.DATING
        self.other_time |= word in v.OCCASION
        if self._last_word == "never" and word.endswith("ed"):
            # "He never called" tells of one time.
            self.habit = self.habit_in_clause = self._habit_before
        self._habit_before = self.habit
        self.habit |= word in v.HABIT
        self.habit_in_clause |= word in v.HABIT

    def _hear_telling(self, word: str) -> None:
        self._just_happened = word in v.RECENT or (self._just_happened and word not in _DATED)
        self._has_ended |= word in v.OVER
        self._since_say = 0 if word in v.SAY else self._since_say + (1 if word.isascii() else len(word))
        self._says |= word in v.SAY and not self.hearsay
        self.has_verb |= word in _NO_NAME_END and self.content_words > 0 and not self.may_be_name
        self._reports |= word in v.REPORTING and not self.hearsay
        self._quoting = word not in v.SAY and (self._quoting or word in _SPEAKERS)
        self.hearsay |= word in v.SAY and self._last_word not in v.NOT

    def _hear_who(self, word: str) -> None:
        if word in _WRITER:
            self.about_other = self.about_thing = self.about_machine = self.may_be_name = False
            self.writer_named, self.has_other = True, False
        elif not self.content_words and (word in v.OTHER or (word in v.NAME and self._last_word in v.SELF)):
            # 老公 alone calls the listener, where 我老公 is someone else.
            self.about_other, self.about_listener = True, word in v.LISTENER
        elif word in v.MINE and self.about_other and self.content_words > 2:
            # "She moved my meeting" happens to the writer too.
            self.about_other, self.about_thing = False, True
        elif word not in _SLIGHT and not self.writer_named:
            self._hear_subject(word)
        if word in v.OTHER and not self.writer_named and not (self.writer_acts and word in v.LISTENER):
            self.may_be_name = True
            self.other_is_subject |= self._last_word in v.DESCRIBING and not self.writer_acts
        self.may_be_name |= self._last_word in v.MINE and not word.isascii() and word not in _OPENING
        if word in v.OTHER or word in v.COPULA:
            self._writer_is, self.has_other = False, True
        # A plural is no verb at the start of a clause or after a number: "headphones on", "in ten mins".
        is_verb = word.endswith(("ed", "s")) and self.content_words > 0 and not is_amount(self._last_word)
        self.has_other |= self.about_thing and (self.names_thing or is_verb)
        self._writer_does |= word.endswith("ing") and word not in _SLIGHT
        if word in v.ASKING:
            # 你在吗 is a greeting, and does not change whose story this is.
            self.about_other = self.about_thing = False
        if word in _VERB and (word in v.SELF or not self.content_words):
            self._writer_is, self.content_words = True, 0
        self.names_thing |= word in v.ARTICLE
        self.mid_sentence |= word not in _SLIGHT
        # In a few words, a device that is not the topic is only at hand: 写两行就想摸手机.
        is_topic = not self.brief or word.isascii() or self.content_words < TOPIC_WORDS
        self.about_machine |= word in v.MACHINE and is_topic and self._last_word not in v.LOCATING
        self.content_words += word not in _SLIGHT
        if word not in _SLIGHT and len(self._opening) <= NAME_LENGTH:
            self._opening.append(word)

    def _hear_subject(self, word: str) -> None:
        """A clause that opens with a verb is the writer's. Any other word may be a name or a thing."""
        if not self.content_words:
            is_verb = word in _OPENING or word.endswith(("ed", "ing")) or word[0].isdigit()
            is_verb = is_verb or self._last_word in v.LOCATING
            self.writer_acts = is_verb and not self.names_thing
            self.about_thing = not self.writer_acts
            self.names_thing |= word in v.THING
            foreign = word.isascii() and word.isalpha() and word not in v.WORDS
            self.may_be_name |= foreign or word in v.NAMING
        elif self.content_words == 1 and (word == self._last_word or word in v.NAME_ENDING):
            # 佳佳, 子涵.
            self.may_be_name = True
        elif self.content_words == 1 and word in v.DONE and not self.names_thing:
            self.writer_acts, self.about_thing = True, False
