"""Something that can go in a glass."""

from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import Interval, Len, MinLen

from proofbar.taste.figures import Celsius, Mouthfeel, Taste, Texture

Name = Annotated[str, Len(1, 40)]
Percent = Annotated[float, Interval(ge=0, le=100)]


@dataclass(frozen=True)
class Ingredient:
    """Something that can go in a glass."""

    name: Annotated[dict[str, Name], MinLen(1)]
    """Its name, by language."""
    category: str
    """Its shelf on the mixing page: a key of `words.<language>.taste.categories`."""
    aliases: dict[str, tuple[Name, ...]] = field(default_factory=dict)
    """Other names that people type, by language."""
    abv: Percent = 0
    """Alcohol by volume, in percent."""
    compounds: dict[str, Annotated[float, Interval(ge=0, le=10_000)]] = field(default_factory=dict)
    """The amount of each compound in 100 ml, in that compound's unit."""
    base_drink: str | None = None
    """The menu drink whose character a mix inherits from it."""
    pour_ml: Annotated[float, Interval(gt=0, le=500)] = 30
    """The usual measure."""
    temperature: Celsius = 20
    """As served, in °C."""
    colour: str = "#ffffff"
    """As seen in a glass, as `#rrggbb`. White with no `cloud` is colourless."""
    cloud: Percent = 0
    """How much light it stops: 0 is clear, 1 hazy, 4 opaque, and milk is 20."""
    texture: dict[Texture, Percent] = field(default_factory=dict)
    """1 is the fizz of soda, the cream of milk, the foam of beer or the body of a liqueur."""
    tastes: dict[Taste, Percent] = field(default_factory=dict)
    """Concentrations. A spirit's `heat` is near its strength, `sweet` is g of sugar in 100 ml, `sour` is g
    of acid in a litre, and for the others 10 is pronounced."""
    notes: dict[str, Annotated[float, Interval(gt=0, le=1000)]] = field(default_factory=dict)
    """The loudness of each flavour note, undiluted. The juniper in gin is 8."""
    ice: bool = False
    """Ice chills and dilutes, whatever its amount, and is not drunk."""
    stays: bool = False
    """For ice: it is still in the glass after stirring or shaking. Other ice is strained off."""
    mouthfeel: Mouthfeel | None = None
    """For the pantry: what it is like to chew."""
