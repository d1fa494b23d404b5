"""The page behind a link. Its token is in the fragment, so the cup is fetched by script."""

from pydantic import Field
from starlette.responses import Response

from proofbar.refusal import Refusal
from proofbar.service.bar import visitors
from proofbar.service.forms import Form
from proofbar.web.visit import Visit, route


class Answer(Form):
    link: str = Field(max_length=20_000, repr=False)
    action: visitors.Action
    visitor: str = Field("", max_length=100, repr=False)


def link_page(visit: Visit) -> Response:
    return visit.render("link.html")


def answer(visit: Visit) -> Response:
    ctx, form = visit.ctx, visit.form(Answer)
    try:
        visitors.check_guess(ctx, form.link, visit.address)
        visited = visitors.visit(ctx, form.link, form.action, form.visitor, visit.language)
    except Refusal as refusal:
        if refusal.code not in ("link_used", "link_expired", "not_found"):
            raise
        return visit.render("parts/no_cup.html", code=refusal.code, message=refusal.message(visit.language))
    return visit.render("parts/cup.html", **vars(visited))


ROUTES = [route("GET", "/drink", link_page, "anyone"), route("POST", "/drink", answer, "anyone", once=False)]
