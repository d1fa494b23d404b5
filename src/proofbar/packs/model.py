"""What a pack holds. These types are also its schema, and the source of its reference."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, TypeVar, cast, get_args

from annotated_types import Interval, Len, MaxLen, MinLen

from proofbar.body.belief import Belief, taken_for
from proofbar.body.capacity import at_capacity
from proofbar.body.cup import DEFAULT_HALF_LIFE, MOST_RELIEF, Likeness, Verb
from proofbar.body.figures import NO_PUSH, BodyFigures, Compound, Constitution, HalfLife, Push, Tuning
from proofbar.history.words import Apps, HistoryWords
from proofbar.notes.words.body import BodyWords
from proofbar.notes.words.person import PersonWords
from proofbar.notes.words.table import TableWords
from proofbar.notes.words.tools import ToolWords
from proofbar.notes.words.voice import VoiceWords
from proofbar.packs.names import fold, search_key
from proofbar.taste.figures import Method, Picture, TasteFigures, Tastes
from proofbar.taste.glass import Glass, mix
from proofbar.taste.ingredient import Ingredient, Name
from proofbar.taste.taster import Expectation
from proofbar.taste.words import TasteWords

__all__ = ["DEFAULT", "Drink", "Food", "Ingredient", "Item", "Pack", "Words", "fold", "in_language"]

DEFAULT = "default"
"""The name of the built-in pack."""

T = TypeVar("T")
Intro = Annotated[str, MaxLen(200)]
Course = Literal["care", "sweet", "meal", "snack"]
Section = Literal["drinks", "foods", "ingredients", "pantry", "kinds"]


class Item(NamedTuple):
    """Anything in a pack that can be served."""

    section: Section
    id: str

    @property
    def key(self) -> str:
        """What a cup of it has as its `drink_id`. Drinks and foods share one set of ids."""
        return self.id if self.section in ("drinks", "foods") else f"{self.section}:{self.id}"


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
    """A line for the menu, by language. The companion reads it too."""
    aliases: dict[str, tuple[Name, ...]] = field(default_factory=dict)
    """Other names that it is ordered by, by language."""
    effects: Push = NO_PUSH
    """Its character."""
    half_life_minutes: HalfLife = DEFAULT_HALF_LIFE
    """How long its character takes to halve once the cup is out of hand."""
    hidden: bool = False
    """It is on a companion's menu only on the odd day."""


@dataclass(frozen=True)
class Food(Drink):
    """Something to eat, or to nurse with. Its recipe is in grams, from the pantry and the bar."""

    course: Course = "meal"
    """Its shelf on the menu."""
    verb: Verb = "eat"
    """How it is taken."""
    picture: Picture = "plate"
    """How it is drawn."""
    remedy: Annotated[float, Interval(ge=0, le=MOST_RELIEF)] = 0
    """The share of a hangover that a whole serving takes away."""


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
    """What the companion is told of its person."""
    voice: VoiceWords
    """The inner voice."""
    tools: ToolWords
    """The companion's tools."""
    table: TableWords
    """The open bar, rounds, and memory of the table."""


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
    pantry: dict[str, Ingredient] = field(default_factory=dict)
    """What can go in a dish but not in a glass, by id."""
    foods: dict[str, Food] = field(default_factory=dict)
    """What there is to eat and to nurse with, by id."""
    kinds: dict[str, Food] = field(default_factory=dict)
    """Stand-ins for what the companion has in a story and the catalogue lacks, by the tag's `kind`."""

    @property
    def menu(self) -> dict[str, Drink]:
        """Drinks, then foods."""
        return {**self.drinks, **self.foods}

    def section(self, name: Section) -> Mapping[str, Drink | Ingredient]:
        entries: Mapping[str, Drink | Ingredient] = getattr(self, name)
        return entries

    def entry(self, item: Item) -> Drink | Ingredient:
        return self.section(item.section)[item.id]

    def item(self, key: str) -> Item | None:
        """The item with this `Item.key`, if the pack still has it."""
        prefix, _, id_ = key.rpartition(":")
        section = prefix or ("drinks" if id_ in self.drinks else "foods")
        known = section in get_args(Section) and id_ in getattr(self, section)
        return Item(cast(Section, section), id_) if known else None

    def larder(self, section: Section) -> Mapping[str, Ingredient]:
        """What the recipes of a section may be made of."""
        return self.ingredients if section in ("drinks", "ingredients") else self.ingredients | self.pantry

    def ids_by_search_key(self, section: Section) -> dict[str, str]:
        if section not in self._searched:
            self._searched[section] = _ids_by_name(self.section(section), search_key)
        return self._searched[section]

    @cached_property
    def _searched(self) -> dict[Section, dict[str, str]]:
        return {}

    def constitution(self, tuning: Tuning, *, blackouts: bool = True) -> Constitution:
        return Constitution(at_capacity(self.body, tuning.capacity), self.compounds, tuning, blackouts)

    def words_in(self, language: str) -> Words:
        return in_language(self.words, language)

    def glass(self, recipe: Mapping[str, float], method: Method = "build") -> Glass:
        return mix(recipe, method, self.ingredients, self.taste)

    def serving(self, item: Item) -> Drink:
        """A menu entry as it is, or one usual measure of an ingredient."""
        entry = self.entry(item)
        if isinstance(entry, Drink):
            return entry
        recipe = {item.id: entry.pour_ml}
        return Food(entry.name, recipe) if item.section == "pantry" else Drink(entry.name, recipe)

    def glass_of(self, item: Item) -> Glass:
        served = self.serving(item)
        return self.glass_for(served, self.larder(item.section))

    def glass_for(self, served: Drink, larder: Mapping[str, Ingredient]) -> Glass:
        glass = mix(served.recipe, served.method, larder, self.taste)
        return replace(glass, picture=served.picture) if isinstance(served, Food) else glass

    def expectations(self, beliefs: Sequence[Belief]) -> tuple[Expectation, ...]:
        """The broad taste of each thing that a cup is taken for."""
        return tuple(Expectation(self._taste_of(about), sure) for about, sure in taken_for(beliefs))

    def _taste_of(self, about: str | Likeness) -> Tastes:
        if isinstance(about, str):
            return self.taste.expected.get(about, {})
        item = self.item(about.drink_id)
        return self.glass_of(item).tastes if item else {}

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


def _ids_by_name(
    entries: Mapping[str, Drink | Ingredient], key: Callable[[str], str] = fold
) -> dict[str, str]:
    aliases = {
        key(alias): id_ for id_, entry in entries.items() for each in entry.aliases.values() for alias in each
    }
    names = {key(name): id_ for id_, entry in entries.items() for name in entry.name.values()}
    return aliases | names | {key(id_): id_ for id_ in entries}
