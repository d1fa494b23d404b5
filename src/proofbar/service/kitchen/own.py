"""What adding, changing and removing have in common, for dishes and ingredients."""

from collections.abc import Sequence

from proofbar.packs import catalogue
from proofbar.packs.model import Item, Pack, Section, in_language
from proofbar.packs.names import search_key
from proofbar.refusal import Refusal
from proofbar.service.bar import menu
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent


def named(ctx: Context, agent: Agent | None, name: str, sections: Sequence[Section]) -> Item:
    """The owner's own entry with this id or name."""
    item = catalogue.named(menu.pack_of(ctx, agent), name[:80], sections)
    if item is None:
        raise Refusal(
            "not_found",
            "You have added nothing like that, or it was removed.",
            "没有这一样，或者它已经被删掉了。",
        )
    if not menu.is_own(ctx, item, agent):
        raise Refusal(
            "conflict",
            "That comes with the bar, so it cannot be changed here. Add a variation of your own instead.",
            "这是吧台自带的，不能在这里改动。可以照着它另加一样自己的。",
        )
    return item


def refuse_if_taken(pack: Pack, name: str, own_id: str, sections: Sequence[Section]) -> None:
    """Another entry's alias is free to take, since a name comes before an alias."""
    for section in sections:
        for id_, entry in pack.section(section).items():
            if id_ != own_id and search_key(name) in map(search_key, (id_, *entry.name.values())):
                raise Refusal(
                    "conflict",
                    f"There already is “{in_language(entry.name, 'en')}”. Choose another name.",
                    f"已经有“{in_language(entry.name, 'zh')}”了，请换个名字。",
                    field="name",
                )
