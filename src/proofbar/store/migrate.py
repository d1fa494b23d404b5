"""Bringing a store up to this release's tables."""

import importlib
import pkgutil

from sqlalchemy import MetaData

import proofbar.store
from proofbar.store.database import Store, lock_name
from proofbar.store.schema import metadata


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(proofbar.store.__path__):
        importlib.import_module(f"proofbar.store.{module.name}")
    return metadata


def migrate(store: Store) -> None:
    all_tables()
    with store.write() as tx:
        lock_name(tx, "migrate")
        metadata.create_all(tx)
