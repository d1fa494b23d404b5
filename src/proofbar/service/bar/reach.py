"""Which cup within reach a name means, when the agent gives one in a tag or to a tool."""

from collections.abc import Sequence

from proofbar.body.cup import Cup
from proofbar.body.model import Held
from proofbar.packs import catalogue
from proofbar.packs.catalogue import Found, sort_of
from proofbar.packs.model import Pack
from proofbar.packs.names import endings_of, phrases_in, search_key


def cup_meant(pack: Pack, cups: Sequence[Held], name: str, found: Found | None) -> Held | None:
    """`cups` has the likeliest last, and `found` is what the catalogue makes of the name and its kind."""
    said = {search_key(phrase.name) for phrase in phrases_in(name)}

    def is_named(cup: Cup) -> bool:
        return search_key(cup.name) in said or bool(found and found.item.key == taken_for(cup))

    def is_described(cup: Cup) -> bool:
        if not catalogue.find(pack, cup.name) and said & {*map(search_key, endings_of(cup.name))}:
            # "whisky" means the cup that the owner called "Dad's old whisky", whatever is in it.
            return True
        item = pack.item(taken_for(cup) or "")
        if not item or (found and sort_of(pack, item) != sort_of(pack, found.item)):
            return False
        # "Glen Something whisky", which the catalogue lacks, means the whisky that was handed.
        is_unknown = not found or found.item.section == "kinds"
        is_narrower = is_unknown and search_key(cup.name) in map(search_key, endings_of(name))
        return bool(found and not name) or is_narrower or catalogue.is_a(pack, item, name)

    meant = (held for fits in (is_named, is_described) for held in reversed(cups) if fits(held.cup))
    return next(meant, None)


def taken_for(cup: Cup) -> str | None:
    """The catalogue's key for what the cup's name says it is."""
    return cup.named_after.drink_id if cup.named_after else cup.drink_id
