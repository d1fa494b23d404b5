"""What an agent has been handed and has drunk, as a page and as a spreadsheet."""

import csv
import io
from collections.abc import Iterator

from pydantic import Field
from starlette.responses import Response

from proofbar.service.bar import drink_log
from proofbar.service.bar.drink_log import Item
from proofbar.service.forms import Shape, fill
from proofbar.web.language import catalogue
from proofbar.web.pages.agent import drawing_of
from proofbar.web.visit import Visit, route

_PER_PAGE = 30
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠\t\r")


class Paging(Shape):
    before: int | None = Field(None, ge=1, lt=2**31)


def history_page(visit: Visit) -> Response:
    before = fill(Paging, dict(visit.request.query_params)).before
    page = drink_log.page_of(visit.ctx, visit.agent, _PER_PAGE, before)
    drawings = {item.seq: drawing_of(visit, item.offer_id) for item in page.items if item.offer_id}
    return visit.render("history.html", agent=visit.agent, page=page, drawings=drawings, kinds=_kinds(visit))


def _kinds(visit: Visit) -> dict[str, str]:
    _ = catalogue(visit.language).gettext
    return {
        "handed": _("Handed over"),
        "drank": _("Drank"),
        "declined": _("Declined"),
        "reset": _("Sobered up at once"),
        "vomit": _("Was sick"),
        "crash": _("Went blank for a moment"),
        "cannot_drink": _("Could not finish"),
    }


def export(visit: Visit) -> Response:
    _, kinds, zone = catalogue(visit.language).gettext, _kinds(visit), visit.times.zone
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


ROUTES = [
    route("GET", "/agents/{agent}/history", history_page),
    route("GET", "/agents/{agent}/history.csv", export),
]
