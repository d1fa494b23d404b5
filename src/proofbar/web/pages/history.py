"""An agent's past: a month at a glance, and one evening."""

import calendar
from datetime import date

from babel import Locale
from babel.dates import format_skeleton, get_day_names
from starlette.responses import Response

from proofbar.pictures.glass import Drawing, draw
from proofbar.refusal import Refusal
from proofbar.service.bar import tasting
from proofbar.service.past import evenings
from proofbar.service.past.evenings import Serving
from proofbar.web import charts
from proofbar.web.pages.spreadsheet import kinds_of
from proofbar.web.visit import Visit, route

_YEARS = range(2000, 3000)


def month_page(visit: Visit) -> Response:
    ctx, agent = visit.ctx, visit.agent
    today = evenings.day_of(visit.times.now, visit.times.zone)
    if asked := visit.request.query_params.get("month"):
        first = _date(f"{asked}-01")
    else:
        first = (evenings.neighbours(ctx, agent, today + evenings.DAY, today)[0] or today).replace(day=1)
    last = first.replace(day=calendar.monthrange(first.year, first.month)[1])
    earlier, later = evenings.neighbours(ctx, agent, first, last)
    weeks = calendar.Calendar(Locale.parse(visit.language).first_week_day)
    weekdays = get_day_names("narrow", "stand-alone", locale=visit.language)
    return visit.render(
        "history.html",
        agent=agent,
        today=today,
        month=first,
        title=format_skeleton("yMMMM", first, locale=visit.language),
        weekdays=[weekdays[day] for day in weeks.iterweekdays()],
        weeks=weeks.monthdatescalendar(first.year, first.month),
        evenings={evening.day: evening for evening in evenings.between(ctx, agent, first, last)},
        earlier=earlier,
        later=later,
        drawn=lambda serving: drawing_of(visit, serving),
    )


def evening_page(visit: Visit) -> Response:
    evening = evening_in_path(visit)
    states = evenings.curve_of(visit.ctx, visit.agent, evening)
    return visit.render(
        "past_evening.html",
        agent=visit.agent,
        past=evening,
        evening=states and charts.Evening(states, max(visit.times.now, states[0].at)),
        kinds=kinds_of(visit),
        drawn=lambda serving: drawing_of(visit, serving),
    )


def evening_in_path(visit: Visit) -> evenings.Evening:
    day = _date(visit.request.path_params["day"])
    if found := evenings.between(visit.ctx, visit.agent, day, day):
        return found[0]
    raise Refusal("not_found", "Nothing was poured on that day.", "那天没有倒过东西。")


def drawing_of(visit: Visit, serving: Serving) -> Drawing:
    return draw(tasting.look_at(serving.poured, visit.pack, visit.language), serving.poured.cup.ml)


def _date(text: str) -> date:
    try:
        if (day := date.fromisoformat(text)).year in _YEARS:
            return day
    except ValueError:
        pass
    raise Refusal("not_found", "That is not a date in the calendar.", "日历上没有这个日期。")


ROUTES = [
    route("GET", "/agents/{agent}/history", month_page),
    route("GET", "/agents/{agent}/history/{day}", evening_page),
]
