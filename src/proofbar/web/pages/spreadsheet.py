"""Everything that an agent has been handed and has drunk, as a spreadsheet."""

import csv
import io
from collections.abc import Iterator

from starlette.responses import Response

from proofbar.service.past import drink_log
from proofbar.service.past.drink_log import Item
from proofbar.web.language import catalogue
from proofbar.web.visit import Visit, route

_STARTS_A_FORMULA = tuple("=+-@＝＋－＠\t\r")


def kinds_of(visit: Visit) -> dict[str, str]:
    _ = catalogue(visit.language).gettext
    return {
        "handed": _("Handed over"),
        "taken_back": _("Taken back"),
        "drank": _("Drank"),
        "declined": _("Declined"),
        "poured": _("Poured for you"),
        "reset": _("Sobered up at once"),
        "vomit": _("Was sick"),
        "crash": _("Went blank for a moment"),
        "cannot_drink": _("Could not finish"),
    }


def export(visit: Visit) -> Response:
    _, kinds, zone = catalogue(visit.language).gettext, kinds_of(visit), visit.times.zone
    sheet = io.StringIO()
    rows = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    when_and_what = (_("Time (%(zone)s)") % {"zone": zone}, _("What happened"), _("Drink"), _("Its note"))
    rows.writerow(
        (*when_and_what, _("Mouthfuls"), _("Standard drinks"), _("Taste"), _("Effect"), _("Undone"))
    )
    for item in _every_item(visit):
        cells = (
            f"{item.at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
            " · ".join(kinds[kind] for kind in (item.kind, *item.events)),
            *map(_as_text, (item.name, item.note)),
            item.mouths,
            round(item.standard_drinks, 2),
            *map(_as_text, (item.taste, item.effect)),
            "✓" if item.withdrawn else "",
        )
        rows.writerow(cells)
    # Without the byte order mark, Excel garbles Chinese.
    download = {"Content-Disposition": 'attachment; filename="proofbar-history.csv"'}
    return Response(sheet.getvalue().encode("utf-8-sig"), media_type="text/csv", headers=download)


def _every_item(visit: Visit) -> Iterator[Item]:
    before = None
    while True:
        page = drink_log.page_of(visit.ctx, visit.agent, drink_log.MOST_PER_PAGE, before)
        yield from page.items
        if (before := page.next) is None:
            return


def _as_text(cell: str | None) -> str:
    """In many countries Excel also starts a cell after a semicolon."""
    parts = (cell or "").split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_STARTS_A_FORMULA) else part for part in parts)


ROUTES = [route("GET", "/agents/{agent}/history.csv", export)]
