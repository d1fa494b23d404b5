"""What the words so far have set up: whose story this is, when it happens, and whether it is asserted."""

from . import vocabulary as v

_WRITER = v.SELF | v.OBJECT
_VERB = v.LINK | v.FEEL
_SLIGHT = _VERB.union(
    v.SELF, v.MINE, v.ARTICLE, v.NOW, v.PAST, v.FILLER, v.ADVERB, v.DEGREE, v.AND, v.BUT, v.BECAUSE
)
_OPENING = v.OPENER.union(v.ACTIVITY, v.STATES, v.MEASURES, v.NAME)


def is_amount(word: str) -> bool:
    return word in v.AMOUNT or word[:1].isdigit()


class Scene:
    def __init__(self) -> None:
        # These last until a later word says otherwise.
        self.about_other = self.about_thing = self.about_machine = self.past = self.ironic = False
        self.end_sentence()
        self.end_clause()

    def end_sentence(self) -> None:
        self.unreal = self.habit = self.hearsay = self.mid_sentence = self.on_occasion = self.story = False

    def end_clause(self) -> None:
        self.embedded = False
        # The clause opened with a verb, so it tells what the writer did: 写了一下午代码.
        self.writer_acts = False
        # The clause opened with an amount or an order: "two beers", "hug me".
        self.sets_terms = False
        self.writer_named = self._writer_is = self._writer_does = self._has_article = False
        self.content_words = 0
        self._last_word = ""

    @property
    def asserts(self) -> bool:
        return not (self.unreal or self.hearsay or self.embedded)

    @property
    def describes_writer(self) -> bool:
        """The clause is "I'm hungry" so far, and "and" would add another thing that the writer is."""
        return self._writer_is and not self.about_other and not (self._writer_does and self.content_words > 1)

    def hear(self, word: str) -> None:
        if word in v.BUT:
            self.end_sentence()
            self.end_clause()
        elif word in v.AND or word in v.THEREFORE:
            self.embedded = False
        self.embedded |= word in v.EMBEDDING or (word in v.PLACING and not self.content_words)
        self.on_occasion |= word in v.SETTING and not self.mid_sentence and not self.writer_named
        self.story |= word in v.SELF and self._last_word in v.DATING
        self.ironic |= word in v.IRONIC
        if not self.writer_named and self.content_words <= 1:
            self.sets_terms |= word in v.OBJECT if self.content_words else is_amount(word)
        self._hear_who(word)
        self.past = word in v.PAST or (self.past and word not in v.NOW and word not in v.SLEEPLESS)
        self.unreal |= word in v.UNREAL
        self.habit |= word in v.HABIT
        self.hearsay |= word in v.SAY
        self._last_word = word

    def _hear_who(self, word: str) -> None:
        if word in _WRITER:
            self.about_other = self.about_thing = self.about_machine = False
            self.writer_named = True
        elif not self.content_words and (word in v.OTHER or (word in v.NAME and self._last_word in v.SELF)):
            # 老公 alone calls the listener, where 我老公 is someone else.
            self.about_other = True
        elif word not in _SLIGHT and not self.writer_named:
            self._hear_subject(word)
        if word in v.OTHER or word in v.COPULA:
            self._writer_is = False
        self._writer_does |= word.endswith("ing") and word not in _SLIGHT
        if word in v.ASKING:
            # 你在吗 is a greeting, and does not change whose story this is.
            self.about_other = self.about_thing = False
        if word in _VERB and (word in v.SELF or not self.content_words):
            self._writer_is, self.content_words = True, 0
        self._has_article |= word in v.ARTICLE
        self.mid_sentence |= word not in _SLIGHT
        self.about_machine |= word in v.MACHINE
        self.content_words += word not in _SLIGHT

    def _hear_subject(self, word: str) -> None:
        """A clause that opens with a verb is the writer's. Any other word may be a name or a thing."""
        if not self.content_words:
            is_verb = word in _OPENING or word.endswith(("ed", "ing")) or word[0].isdigit()
            self.writer_acts = is_verb and not self._has_article
            self.about_thing = not self.writer_acts
            self._has_article |= word in v.THING
        elif self.content_words == 1 and word in v.DONE and not self._has_article:
            self.writer_acts, self.about_thing = True, False
