"""The owner's changes to the menu: drinks saved, edited or removed."""

import msgspec
from sqlalchemy import Column, Connection, LargeBinary, String, Table, delete, select

from proofbar.packs.model import Drink
from proofbar.store.database import upsert
from proofbar.store.schema import metadata

# A row with no drink takes a pack's drink off the menu.
menu = Table("menu", metadata, Column("id", String, primary_key=True), Column("drink", LargeBinary))

_drink = msgspec.json.Decoder(Drink).decode


def changes(tx: Connection) -> dict[str, Drink | None]:
    return {
        row.id: _drink(row.drink) if row.drink else None
        for row in tx.execute(select(menu).order_by(menu.c.id))
    }


def put(tx: Connection, drink_id: str, drink: Drink | None) -> None:
    values = {"drink": msgspec.json.encode(drink) if drink else None}
    row = upsert(tx, menu).values(id=drink_id, **values)
    tx.execute(row.on_conflict_do_update(index_elements=["id"], set_=values))


def forget(tx: Connection, drink_id: str) -> None:
    tx.execute(delete(menu).where(menu.c.id == drink_id))
