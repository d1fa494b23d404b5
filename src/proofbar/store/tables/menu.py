"""The owner's changes to the catalogue: drinks saved, edited or removed, and dishes and ingredients added."""

from functools import lru_cache
from typing import cast

import msgspec
from sqlalchemy import Column, Connection, LargeBinary, String, Table, delete, select

from proofbar.packs.model import Drink, Food, Ingredient, Item, Section
from proofbar.store.database import put_row
from proofbar.store.schema import metadata

# A drink's row has its bare id, and any other starts with its section, as in "foods:…". The second column
# holds the entry, whatever its section. A row without one takes a pack's drink off the menu.
menu = Table("menu", metadata, Column("id", String, primary_key=True), Column("drink", LargeBinary))

Entry = Drink | Ingredient
_TYPES: dict[Section, type[Entry]] = {
    "drinks": Drink,
    "foods": Food,
    "ingredients": Ingredient,
    "pantry": Ingredient,
}


def changes(tx: Connection) -> dict[Item, Entry | None]:
    return dict(_decoded(*row) for row in tx.execute(select(menu).order_by(menu.c.id)))


def put(tx: Connection, item: Item, entry: Entry | None) -> None:
    put_row(tx, menu, id=_row_id(item), drink=msgspec.json.encode(entry) if entry else None)


def forget(tx: Connection, item: Item) -> None:
    tx.execute(delete(menu).where(menu.c.id == _row_id(item)))


def _row_id(item: Item) -> str:
    return item.id if item.section == "drinks" else f"{item.section}:{item.id}"


@lru_cache(1024)
def _decoded(row_id: str, encoded: bytes | None) -> tuple[Item, Entry | None]:
    section, _, id_ = row_id.rpartition(":")
    item = Item(cast(Section, section or "drinks"), id_)
    return item, msgspec.json.decode(encoded, type=_TYPES[item.section]) if encoded else None
