"""Moments and spans, as the owner would say them."""

import math
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel.core import get_global
from babel.dates import format_skeleton, format_timedelta, get_timezone_location

from proofbar.web.language import catalogue


def _city(zone: str, language: str) -> str:
    return get_timezone_location(zone, locale=language, return_city=True) if "/" in zone else zone


@cache
def _cities(language: str) -> dict[str, str]:
    """One name for each place, without the database's aliases and bare offsets."""
    places = {zone for zone in get_global("zone_territories") if "/" in zone and not zone.startswith("Etc/")}
    return {zone: _city(zone, language) for zone in places & available_timezones()} | {"UTC": "UTC"}


@dataclass(frozen=True)
class Times:
    now: datetime
    zone: ZoneInfo
    language: str

    def clock(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%H:%M}"

    def day(self, moment: datetime) -> str:
        return self.date(moment.astimezone(self.zone).date())

    def date(self, date: date) -> str:
        _ = catalogue(self.language).gettext
        today = self.now.astimezone(self.zone).date()
        near = {-1: _("Yesterday"), 0: _("Today"), 1: _("Tomorrow")}
        skeleton = "MMMEd" if date.year == today.year else "yMMMd"
        return near.get((date - today).days) or format_skeleton(skeleton, date, locale=self.language)

    def at(self, moment: datetime) -> str:
        """The time of day, after the day unless that is today."""
        day = self.day(moment)
        return self.clock(moment) if day == self.day(self.now) else f"{day} {self.clock(moment)}"

    def until(self, moment: datetime) -> str:
        _ = catalogue(self.language).gettext
        hours, minutes = divmod(max(1, math.ceil((moment - self.now) / timedelta(minutes=1))), 60)
        if hours >= 48:
            return _("%(days)d days") % {"days": round(hours / 24)}
        if hours >= 10 or (hours and not minutes):
            return _("%(hours)d h") % {"hours": round(hours + minutes / 60)}
        wording = _("%(hours)d h %(minutes)d min") if hours else _("%(minutes)d min")
        return wording % {"hours": hours, "minutes": minutes}

    def zones(self) -> dict[str, str]:
        """Time zones to pick from, west to east, each called by its offset and its city."""
        cities = _cities(self.language) | {str(self.zone): _city(str(self.zone), self.language)}
        there = {
            name: self.now.astimezone(self.zone if name == str(self.zone) else ZoneInfo(name))
            for name in cities
        }
        in_order = sorted(cities, key=lambda name: (there[name].utcoffset(), cities[name]))
        return {name: f"{cities[name]} (UTC{there[name].isoformat()[-6:]})" for name in in_order}

    def ago(self, moment: datetime) -> str:
        _ = catalogue(self.language).gettext
        if self.now - moment < timedelta(minutes=1):
            return _("just now")
        return format_timedelta(moment - self.now, add_direction=True, threshold=1, locale=self.language)
