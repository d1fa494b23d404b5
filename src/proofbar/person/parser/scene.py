"""What the words so far have set up: whose story this is, when it happens, and whether it is asserted."""

from . import vocabulary as v

_BEFORE_SUBJECT = v.NOW | v.PAST | v.FILLER | v.ADVERB | v.AND | v.BUT | v.BECAUSE | v.MINE | v.SELF | v.FEEL
_WRITER = v.SELF | v.OBJECT


class Scene:
    def __init__(self) -> None:
        # These last until a later word says otherwise.
        self.about_other = False
        self.about_machine = False
        self.past = False
        # These last to the end of the sentence.
        self.unreal = False
        self.hearsay = False
        # These last to the end of the clause.
        self.embedded = False
        self.subject_named = False
        self.writer_is = False

    def hear(self, word: str) -> None:
        if word in v.BUT:
            self.unreal = self.hearsay = False
            self.end_clause()
        elif word in v.AND:
            self.embedded = False
        if word in v.NOW or word in v.SLEEPLESS:
            self.past = False
        if word in _WRITER:
            self.about_other = self.about_machine = False
        elif word in v.OTHER and not self.subject_named:
            self.about_other = True
        if word in v.LINK or word in v.FEEL:
            self.writer_is = not self.about_other and (word in v.SELF or not self.subject_named)
        self.subject_named |= word not in _BEFORE_SUBJECT
        self.about_machine |= word in v.MACHINE
        self.past |= word in v.PAST
        self.unreal |= word in v.UNREAL
        self.hearsay |= word in v.SAY
        self.embedded |= word in v.EMBEDDING

    def end_clause(self) -> None:
        self.embedded = self.subject_named = self.writer_is = False

    def end_sentence(self) -> None:
        self.unreal = self.hearsay = False
