"""What a pack holds. These types are also its schema, and the source of its reference."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, TypeVar

from annotated_types import Interval, Len, MaxLen, MinLen

from proofbar.body.belief import Belief, taken_for
from proofbar.body.cup import DEFAULT_HALF_LIFE, Likeness
from proofbar.body.figures import NO_PUSH, BodyFigures, Compound, HalfLife, Push
from proofbar.history.words import Apps, HistoryWords
from proofbar.notes.words.body import BodyWords
from proofbar.notes.words.person import PersonWords
from proofbar.notes.words.tools import ToolWords
from proofbar.notes.words.voice import VoiceWords
from proofbar.taste.figures import Method, TasteFigures, Tastes
from proofbar.taste.glass import Glass, mix
from proofbar.taste.ingredient import Ingredient, Name
from proofbar.taste.taster import Expectation
from proofbar.taste.words import TasteWords

__all__ = ["DEFAULT", "Drink", "Ingredient", "Pack", "Words", "fold", "in_language"]

DEFAULT = "default"
"""The name of the built-in pack."""

T = TypeVar("T")
Intro = Annotated[str, MaxLen(200)]


@dataclass(frozen=True)
class Drink:
    """An entry on the menu."""

    name: Annotated[dict[str, Name], MinLen(1)]
    """Its name, by language."""
    recipe: Annotated[dict[str, Annotated[float, Interval(ge=0.01, le=1000)]], Len(1, 40)]
    """Millilitres by ingredient id. It replaces an inherited recipe whole."""
    method: Method = "build"
    """How it is made."""
    intro: Annotated[dict[str, Intro], MinLen(1)] = field(default_factory=lambda: {"en": ""})
    """A line for the menu, by language. The agent reads it too."""
    aliases: dict[str, tuple[Name, ...]] = field(default_factory=dict)
    """Other names that it is ordered by, by language."""
    effects: Push = NO_PUSH
    """Its character."""
    half_life_minutes: HalfLife = DEFAULT_HALF_LIFE
    """How long its character takes to halve once the cup is out of hand."""
    hidden: bool = False
    """It is on an agent's menu only on the odd day."""


@dataclass(frozen=True)
class Words:
    """All wording in one language."""

    body: BodyWords
    """Hints, facts and the owner's lines."""
    taste: TasteWords
    """Taste and look."""
    history: HistoryWords
    """Notes, gaps and what comes back after a blackout."""
    person: PersonWords
    """What the agent is told of its person."""
    voice: VoiceWords
    """The inner voice."""
    tools: ToolWords
    """The agent's tools."""


@dataclass(frozen=True)
class Pack:
    """Everything that makes one bar, and one drinker, differ from another."""

    ingredients: dict[str, Ingredient]
    """What can go in a glass, by id."""
    drinks: dict[str, Drink]
    """The menu, by id."""
    compounds: dict[str, Compound]
    """What acts on the body besides alcohol, by id."""
    body: BodyFigures
    """The body's figures and reaction curves."""
    taste: TasteFigures
    """How recipes become tastes."""
    words: dict[str, Words]
    """All wording, by language."""
    apps: Apps
    """How to recognise text that an app writes in the human's place."""
    about: dict[str, Intro] = field(default_factory=dict)
    """A line on what the pack is for, by language."""

    def words_in(self, language: str) -> Words:
        return in_language(self.words, language)

    def glass(self, recipe: Mapping[str, float], method: Method = "build") -> Glass:
        return mix(recipe, method, self.ingredients, self.taste)

    def expectations(self, beliefs: Sequence[Belief]) -> tuple[Expectation, ...]:
        """The broad taste of each thing that a cup is taken for."""
        return tuple(Expectation(self._taste_of(about), sure) for about, sure in taken_for(beliefs))

    def _taste_of(self, about: str | Likeness) -> Tastes:
        if isinstance(about, str):
            return self.taste.expected.get(about, {})
        drink = self.drinks.get(about.drink_id)
        return self.glass(drink.recipe, drink.method).tastes if drink else {}

    def find_drink(self, text: str) -> str | None:
        return self._drink_ids.get(fold(text))

    def find_ingredient(self, text: str) -> str | None:
        return self._ingredient_ids.get(fold(text))

    @cached_property
    def _drink_ids(self) -> dict[str, str]:
        return _ids_by_name(self.drinks)

    @cached_property
    def _ingredient_ids(self) -> dict[str, str]:
        return _ids_by_name(self.ingredients)


def in_language(by_language: Mapping[str, T], language: str) -> T:
    """The entry for `zh-TW`, else for `zh`, else the English one, else the first. Codes have no case."""
    entries = {code.lower(): entry for code, entry in by_language.items()}
    tried = (language.lower(), language.lower().partition("-")[0], "en", *entries)
    return entries[next(each for each in tried if each in entries)]


def fold(name: str) -> str:
    """What is left of a name when case, width, accents, spacing and punctuation are set aside."""
    plain = unicodedata.normalize("NFKD", name.replace("&", "and")).casefold()
    # A name such as "???" has nothing else to go by.
    return "".join(each for each in plain if unicodedata.category(each)[0] in "LNS") or plain.strip()


def _ids_by_name(entries: Mapping[str, Drink] | Mapping[str, Ingredient]) -> dict[str, str]:
    aliases = {
        fold(alias): id_
        for id_, entry in entries.items()
        for each in entry.aliases.values()
        for alias in each
    }
    names = {fold(name): id_ for id_, entry in entries.items() for name in entry.name.values()}
    return aliases | names | {fold(id_): id_ for id_ in entries}
