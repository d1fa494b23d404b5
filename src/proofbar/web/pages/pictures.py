"""A picture of an evening or of one drink, to keep or share. It holds no chat text and no cup's note."""

import base64
import re
import unicodedata
from datetime import date
from typing import Any

from babel.dates import format_date
from starlette.responses import Response

from proofbar.packs import pouring
from proofbar.packs.catalogue import Found
from proofbar.packs.model import in_language
from proofbar.packs.pouring import Poured
from proofbar.pictures.glass import draw
from proofbar.refusal import Refusal
from proofbar.service.bar import tasting
from proofbar.service.past import evenings
from proofbar.web import assets, charts
from proofbar.web.pages.history import drawing_of, evening_in_path
from proofbar.web.templating import templates
from proofbar.web.visit import Visit, route

_MOST_GLASSES = 6
# A line breaks between the names in a list, between words, or between Chinese characters unless
# punctuation follows.
_UNBREAKABLE = re.compile(
    r"[^·]{1,16} · |(?<=· )[^·]{1,16}$|[⺀-￿][，。、；：！？」）…]*\s*|[^\s⺀-￿]{1,24}\s*"
)


def evening_picture(visit: Visit) -> Response:
    evening = evening_in_path(visit)
    servings, states = evening.tasted or evening.servings, evenings.curve_of(visit.ctx, visit.agent, evening)
    by_name = {in_language(each.poured.names, visit.language): each for each in servings}
    shown = servings if len(servings) <= _MOST_GLASSES else list(by_name.values())[:_MOST_GLASSES]
    return _page(
        visit,
        eyebrow=_dated(visit, evening.day),
        title=visit.agent.name,
        drawings=[drawing_of(visit, serving) for serving in shown],
        caption=" · ".join(by_name),
        evening=states and charts.Evening(states, states[-1].at),
        cup=None,
        line=evening.best_line,
    )


def cup_picture(visit: Visit) -> Response:
    evening = evening_in_path(visit)
    for serving in evening.servings:
        if serving.offer_id == visit.request.path_params["cup"]:
            eyebrow = f"{visit.agent.name} · {_dated(visit, evening.day)}"
            return _of_one(visit, serving.poured, eyebrow, serving.effect if serving.mouths else "")
    raise Refusal("not_found", "That cup was not poured on that day.", "那天没有这一杯。")


def drink_picture(visit: Visit) -> Response:
    item = pouring.menu_item(visit.pack, visit.request.path_params["drink"][:80])
    intro = in_language(visit.pack.serving(item).intro, visit.language)
    return _of_one(visit, pouring.serve(visit.pack, Found(item)), "", intro)


def _of_one(visit: Visit, poured: Poured, eyebrow: str, line: str) -> Response:
    cup = tasting.described(visit.ctx, poured, visit.pack, visit.language)
    ingredients = (visit.pack.ingredients.get(name) or visit.pack.pantry.get(name) for name in poured.recipe)
    return _page(
        visit,
        eyebrow=eyebrow,
        title=cup.name,
        drawings=[draw(cup.look, cup.ml)],
        caption=" · ".join(in_language(each.name, visit.language) for each in ingredients if each),
        evening=None,
        cup=cup,
        line=line or cup.opening,
    )


def _page(visit: Visit, **parts: Any) -> Response:
    template = templates(visit.language).get_template("parts/picture.svg.html")
    # A picture loads nothing, so its styles and font travel inside it.
    svg = template.render(
        parts,
        visit=visit,
        wrapped=wrapped,
        width_of=_width,
        styles=assets.content("style.css").decode(),
        font=base64.b64encode(assets.content("cormorant.woff2")).decode(),
    )
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return visit.render("picture.html", source=source, title=parts["title"], line=parts["line"])


def _dated(visit: Visit, day: date) -> str:
    return format_date(day, "long", locale=visit.language)


def wrapped(text: str, ems: float, most_lines: int) -> list[str]:
    """SVG does not wrap text. What does not fit ends in an ellipsis."""
    lines = [""]
    for word in _UNBREAKABLE.findall(text):
        if _width(lines[-1] + word.rstrip()) > ems:
            if len(lines) == most_lines:
                lines[-1] = lines[-1].rstrip(" ·") + "…"
                break
            lines.append("")
        lines[-1] += word
    return [line.strip(" ·") for line in lines]


def _width(text: str) -> float:
    """In ems, roughly."""
    return sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.75 if c.isupper() else 0.46 for c in text)


ROUTES = [
    route("GET", "/agents/{agent}/history/{day}/picture", evening_picture),
    route("GET", "/agents/{agent}/history/{day}/{cup}/picture", cup_picture),
    route("GET", "/drinks/{drink}/picture", drink_picture),
]
