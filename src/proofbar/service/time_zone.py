"""The owner's time zone, which decides what day it is at the bar."""

import unicodedata
from datetime import date
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import tzlocal

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.store.tables import preferences


def get(ctx: Context) -> ZoneInfo:
    with ctx.store.read() as tx:
        name = preferences.get(tx, "time_zone")
    return ZoneInfo(name) if name else tzlocal.get_localzone()


def today(ctx: Context) -> date:
    return ctx.now().astimezone(get(ctx)).date()


def change(ctx: Context, name: str) -> None:
    typed = "_".join(unicodedata.normalize("NFKC", name).split())
    spellings = {known.casefold(): known for known in available_timezones()}
    try:
        zone = ZoneInfo(spellings.get(typed.casefold(), typed))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal(
            "invalid",
            "That is not a time zone. Use a name such as Asia/Shanghai or Europe/London.",
            "没有这个时区。请用 Asia/Shanghai 这样的名字。",
            field="timeZone",
        ) from None
    with ctx.store.write() as tx:
        preferences.put(tx, "time_zone", zone.key)
