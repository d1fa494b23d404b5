"""The menu, the mixing counter, and serving what was poured."""

from collections import defaultdict
from dataclasses import asdict
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from pydantic import Field
from starlette.responses import Response

from proofbar.packs import pouring
from proofbar.packs.model import Drink, Food, Item
from proofbar.packs.pouring import Order
from proofbar.service import agents
from proofbar.service.bar import links, menu, offers, tasting
from proofbar.service.bar.forms import PourForm
from proofbar.service.bar.tasting import Preview
from proofbar.service.forms import fill
from proofbar.service.kitchen import drinks, own
from proofbar.service.kitchen.drinks import DrinkForm
from proofbar.web.listing import Listed, listed
from proofbar.web.visit import Visit, route

_FIRST_MIX = ("whisky:45", "tonic:120", "ice:100")
_SPIRIT_ABV = 20


class Serving(PourForm):
    how: Literal["hand", "link"]
    agent_id: str | None = None
    minutes: Annotated[float, Field(ge=1, le=links.MOST_MINUTES)] = links.DEFAULT_MINUTES


def menu_page(visit: Visit) -> Response:
    shelves: dict[str, dict[str, Listed]] = defaultdict(dict)
    wanted = visit.request.query_params.get("q", "").strip()[:80]
    found = menu.search(visit.pack, wanted)
    for drink_id, drink in visit.pack.menu.items():
        if drink_id not in found:
            continue
        cup = listed(visit.pack, drink_id, visit.language)
        shelves[_shelf_for(visit, drink_id, drink, cup)][drink_id] = cup
    return visit.render(
        "menu.html",
        shelves=shelves,
        wanted=wanted,
        links=links.unused(visit.ctx, visit.language),
        treat_url=partial(links.url_of, visit.ctx),
    )


def _shelf_for(visit: Visit, drink_id: str, drink: Drink, cup: Listed) -> str:
    if isinstance(drink, Food):
        return "own" if own.is_own(visit.ctx, Item("foods", drink_id), visit.favourite) else drink.course
    liquids = [each for name in drink.recipe if not (each := visit.pack.ingredients[name]).ice]
    first_that_holds = {
        "own": own.is_own(visit.ctx, Item("drinks", drink_id), visit.favourite),
        "hidden": drink.hidden,
        "soft": not cup.abv,
        "brewed": max(each.abv for each in liquids) < _SPIRIT_ABV,
        "straight": len(liquids) == 1,
        "mixed": True,
    }
    return next(shelf for shelf, holds in first_that_holds.items() if holds)


def _drink_in_path(visit: Visit) -> tuple[str, Drink]:
    drink_id = pouring.drink_named(visit.pack, visit.request.path_params["drink"][:80])
    return drink_id, visit.pack.drinks[drink_id]


def _preview(visit: Visit, order: Order) -> Preview:
    """As it tastes to nobody in particular."""
    return tasting.described(visit.ctx, pouring.pour(visit.pack, order), visit.pack, visit.language)


def drink_page(visit: Visit) -> Response:
    item = pouring.menu_item(visit.pack, visit.request.path_params["drink"][:80])
    drink_id, drink = item.id, visit.pack.serving(item)
    lines = [("with", f"{name}:{ml:g}") for name, ml in drink.recipe.items()]
    return visit.render(
        "drink.html",
        drink_id=drink_id,
        drink=drink,
        is_food=item.section == "foods",
        larder=visit.pack.larder(item.section),
        cup=_preview(visit, Order(drink_id)),
        character={axis: push for axis, push in asdict(drink.effects).items() if push},
        own=own.is_own(visit.ctx, item, visit.favourite),
        variation=urlencode([*lines, ("method", drink.method)]),
    )


def mix_page(visit: Visit) -> Response:
    query = visit.request.query_params
    lines = (line.rpartition(":") for line in query.getlist("with") or _FIRST_MIX)
    recipe = [{"ingredient": name, "ml": ml} for name, _, ml in lines]
    return _counter(visit, fill(PourForm, {"recipe": recipe, "method": query.get("method", "build")}).order())


def edit_page(visit: Visit) -> Response:
    drink_id, drink = _drink_in_path(visit)
    return _counter(visit, Order(recipe=list(drink.recipe.items()), method=drink.method), drink_id)


def _counter(visit: Visit, order: Order, drink_id: str | None = None) -> Response:
    recipe = pouring.measured(visit.pack, order.recipe)
    inherited = pouring.inherited_character(visit.pack, recipe)
    drink = visit.pack.drinks[drink_id] if drink_id else Drink({}, recipe, effects=inherited)
    return visit.render(
        "mix.html",
        cup=_preview(visit, order),
        recipe=recipe,
        lines=[{"ingredient": name, "ml": f"{ml:g}"} for name, ml in recipe.items()],
        method=order.method,
        drink_id=drink_id,
        drink=drink_id and drink,
        character=asdict(drink.effects),
        inherited=asdict(inherited),
        inherits=drink.effects == inherited,
        half_life=drink.half_life_minutes,
    )


def taste(visit: Visit) -> Response:
    order = visit.form(PourForm).order()
    inherited = pouring.pour(visit.pack, order).cup.character
    return visit.render("parts/mixed.html", cup=_preview(visit, order), inherited=asdict(inherited))


def serve(visit: Visit) -> Response:
    ctx, form = visit.ctx, visit.form(Serving)
    if form.how == "link":
        link = links.make(ctx, form.order(), form.minutes, visit.favourite)
        return visit.render("parts/served.html", link=visit.as_reached(link.url), expires_at=link.expires_at)
    agent = agents.get(ctx, form.agent_id or "")
    offers.hand(ctx, agent, form.order())
    return visit.render("parts/served.html", link=None, agent=agent)


def show_link(visit: Visit) -> Response:
    link = links.show_again(visit.ctx, visit.request.path_params["link"])
    return visit.render("parts/served.html", link=visit.as_reached(link.url), expires_at=link.expires_at)


def save(visit: Visit) -> Response:
    return visit.go_next(f"/drinks/{drinks.add(visit.ctx, visit.form(DrinkForm), visit.favourite)}")


def change(visit: Visit) -> Response:
    drink_id = drinks.change(visit.ctx, _drink_in_path(visit)[0], visit.form(DrinkForm), visit.favourite)
    return visit.go_next(f"/drinks/{drink_id}")


def remove(visit: Visit) -> Response:
    drinks.remove(visit.ctx, _drink_in_path(visit)[0], visit.favourite)
    return visit.go_next("/")


ROUTES = [
    route("GET", "/", menu_page),
    route("GET", "/mix", mix_page),
    route("POST", "/mix", taste, once=False),
    route("POST", "/serve", serve),
    route("POST", "/links/{link}", show_link, once=False),
    route("POST", "/drinks", save),
    route("GET", "/drinks/{drink}", drink_page),
    route("PATCH", "/drinks/{drink}", change),
    route("DELETE", "/drinks/{drink}", remove),
    route("GET", "/drinks/{drink}/edit", edit_page),
]
