"""What the agent remembers of the table, in words: whether a cup is new to it, and its past evenings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from proofbar.history.words import HistoryWords
from proofbar.notes.quoting import filled, quote
from proofbar.notes.words.body import BodyWords
from proofbar.notes.words.table import TableWords

_USUAL_FROM_DAYS = 3
_USUAL_WITHIN = timedelta(days=30)
_RECENT_EVENINGS = 7
_EARLIER_EVENINGS_WITH_A_NOTE = 5
_MOST_CUPS_AN_EVENING = 8


@dataclass(frozen=True)
class Had:
    """A cup that the agent tasted, by the name that it bore. A placebo stays one in memory too."""

    day: date
    name: str
    note: str
    is_round: bool
    sick: bool


@dataclass(frozen=True)
class Recollection:
    """Every `past` is newest first."""

    today: date
    words: TableWords
    body: BodyWords
    history: HistoryWords

    def familiarity(self, past: Sequence[Had]) -> str:
        """`past` is every earlier cup of the same thing."""
        if not past:
            return self.words.new
        if len({had.day for had in past if self.today - had.day <= _USUAL_WITHIN}) >= _USUAL_FROM_DAYS:
            # An old note would come back with every cup.
            lines, past = [self.words.usual], past[:1]
        else:
            lines = [filled(self.words.last_had, when=self.when(past[0].day))]
        if noted := next((had for had in past if had.note), None):
            note = quote(noted.note, self.body)
            wording = self.words.came_with if noted is past[0] else self.words.came_with_earlier
            lines.append(filled(wording, when=self.when(noted.day), note=note))
        return self.body.space.join(lines)

    def evenings(self, past: Sequence[Had]) -> list[str]:
        """The latest, and a few earlier ones that a note made special."""
        by_day: dict[date, list[Had]] = defaultdict(list)
        for had in past:
            by_day[had.day].append(had)
        days = list(by_day)
        special = [day for day in days[_RECENT_EVENINGS:] if any(had.note for had in by_day[day])]
        told = (*days[:_RECENT_EVENINGS], *special[:_EARLIER_EVENINGS_WITH_A_NOTE])
        return [self._evening(day, by_day[day]) for day in told]

    def when(self, day: date) -> str:
        words, days_ago = self.words.when, (self.today - day).days
        if days_ago < 2:
            return words.yesterday if days_ago == 1 else words.today
        if days_ago < 7:
            return filled(words.this_week, weekday=self.history.weekdays[day.weekday()])
        wording = {0: words.this_year, 1: words.last_year}.get(self.today.year - day.year, words.long_ago)
        return filled(wording, month=words.months[day.month - 1], day=words.days[day.day - 1])

    def _evening(self, day: date, cups: Sequence[Had]) -> str:
        by_name: dict[str, list[Had]] = defaultdict(list)
        for had in reversed(cups):
            by_name[had.name].append(had)
        cups_told = [*map(self._cups, list(by_name.values())[:_MOST_CUPS_AN_EVENING])]
        listed = self.history.comma.join(cups_told + [self.body.had.more] * (len(cups_told) < len(by_name)))
        line = filled(self.words.evening, when=self.when(day), cups=listed)
        sick = [self.words.was_sick] * any(had.sick for had in cups)
        return self.body.space.join([line[:1].upper() + line[1:], *sick])

    def _cups(self, same: Sequence[Had]) -> str:
        words = self.words
        text = filled(words.times[min(len(same), len(words.times)) - 1], name=quote(same[0].name, self.body))
        if any(had.is_round for had in same):
            text = filled(words.as_round, cup=text)
        note = next((had.note for had in same if had.note), "")
        return filled(words.with_note, cup=text, note=quote(note, self.body)) if note else text
