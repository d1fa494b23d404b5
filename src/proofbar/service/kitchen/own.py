"""What adding, changing and removing have in common, for drinks, dishes and ingredients."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection

from proofbar.packs import catalogue
from proofbar.packs.model import DEFAULT, Item, Pack, Section, in_language
from proofbar.packs.names import search_key
from proofbar.refusal import Refusal
from proofbar.service.bar import menu
from proofbar.service.runtime.context import Context
from proofbar.store.database import lock_name
from proofbar.store.tables import menu as stored
from proofbar.store.tables.agents import Agent

MOST_SAVED = 500


@contextmanager
def editing(ctx: Context, *, adding: bool = False) -> Iterator[Connection]:
    """Changes to the catalogue take turns here."""
    with ctx.store.write() as tx:
        lock_name(tx, "menu")
        if adding and len(stored.changes(tx)) >= MOST_SAVED:
            raise Refusal(
                "conflict",
                f"The bar holds {MOST_SAVED} drinks, dishes and ingredients of your own. Remove one first.",
                f"自己加的饮品、菜和原料最多存 {MOST_SAVED} 样，请先删掉一样。",
            )
        yield tx


def original_pack(ctx: Context, agent: Agent | None) -> Pack:
    """The pack without the owner's changes."""
    return ctx.packs.get(agent.pack if agent else DEFAULT)


def is_own(ctx: Context, item: Item, agent: Agent | None) -> bool:
    return item.id not in original_pack(ctx, agent).section(item.section)


def named(ctx: Context, agent: Agent | None, name: str, sections: Sequence[Section]) -> Item:
    """The owner's own entry with this id or name."""
    item = catalogue.named(menu.pack_of(ctx, agent), name[:80], sections)
    if item is None:
        raise Refusal(
            "not_found",
            "You have added nothing like that, or it was removed.",
            "没有这一样，或者它已经被删掉了。",
        )
    if not is_own(ctx, item, agent):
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
