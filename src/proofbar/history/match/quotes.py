"""Hidden words in the newest message: the person is telling them again, or the app is quoting them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from proofbar.history.match.matcher import Matcher
from proofbar.history.match.transcripts import quoted_attempts
from proofbar.history.parse.exchanges import Span, text_of
from proofbar.history.parse.letters import LONG
from proofbar.history.parse.texts import Clause

_LISTED = re.compile(r"\s*(?:[-•*] |\d\d?[.、)])")
_HEADING = re.compile(r"```\w*|#{1,6} .{1,40}|\[[^\]\d:]{1,30}\]|【[^】]{1,30}】|</?\w{1,30}>")
_SET_APART = re.compile(r"^(?:\[[^\]]*\](?=.*\w)|「[^」：]{1,24}：.*」)|<(\w{1,40})>.*</\1>")
_FIRST_PERSON = re.compile(r"\b[Ii]\b|我")
_LONGEST_SET_APART = 4000


@dataclass(frozen=True)
class Quotes:
    matcher: Matcher
    turn: int
    """The turn that is being tried. Its own earlier tries are no secret from it."""

    def is_secret(self, clause: Clause) -> bool:
        records, keys = self.matcher.records, clause.all_keys
        if clause.size < LONG or records.hidden_keys.isdisjoint(keys):
            return False
        asked = (each for each in records.under(records.by_message, keys) if each.turn != self.turn)
        return any(map(self.matcher.hides, (*asked, *records.under(records.by_reply, keys))))

    def among(self, own: Sequence[Span], message: Sequence[Span], *, is_flat: bool) -> set[Span]:
        """The lines of `own` that quote hidden words. `message` holds the app's known lines too."""
        holding = [span for span in own if self._holds_secret(self._text(span))]
        if not holding:
            return set()
        if is_flat or self._is_transcript(own):
            return set(own)
        plain = {span for span in own if span.line.kind == "words" and not _LISTED.match(self._text(span))}
        if not plain or self._introduces(own, plain):
            return set()
        headings = [at for at, span in enumerate(message) if _HEADING.fullmatch(self._text(span).strip())]
        headed = set(message[headings[0] : headings[-1]] if headings else ())
        return {
            span
            for span in holding
            if span not in plain
            or span in headed
            or self._sets_secret_apart(span)
            or (span is own[0] and len(own) > 1 and self._is_hidden_reply(span))
        }

    def _text(self, span: Span) -> str:
        return text_of(self.matcher.items, span)

    def _holds_secret(self, text: str) -> bool:
        return any(map(self.is_secret, self.matcher.reader.clauses(text).each))

    def _introduces(self, own: Sequence[Span], plain: set[Span]) -> bool:
        """Under "I told you:", a list is the message itself. An app sets its list apart from other words."""
        first, last, intro = own[0], own[-1], self._text(own[0]).rstrip()
        if first not in plain or not intro.endswith((":", "：")):
            return False
        is_one_text = (first.item, first.part) == (last.item, last.part)
        is_one_paragraph = is_one_text and all(b.line.start == a.line.end + 1 for a, b in pairwise(own))
        return len(plain) == 1 or (is_one_paragraph and _FIRST_PERSON.search(intro) is not None)

    def _is_transcript(self, own: Sequence[Span]) -> bool:
        """Nobody retells the turns that the model can still see."""
        quoted = quoted_attempts("\n".join(map(self._text, own)), self.matcher.reader, self.matcher.records)
        return not all(map(self.matcher.hides, quoted))

    def _sets_secret_apart(self, span: Span) -> bool:
        parts = _SET_APART.finditer(self._text(span)[:_LONGEST_SET_APART])
        return any(self._holds_secret(part[0]) for part in parts)

    def _is_hidden_reply(self, span: Span) -> bool:
        records = self.matcher.records
        givers = records.under(records.by_reply, [span.line.fingerprint])
        return any(self.matcher.hides(each) and span.line.among(each.reply_lines) for each in givers)
