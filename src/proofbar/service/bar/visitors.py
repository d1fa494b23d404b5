"""Answering a link with no key: on its page, or through /api/public. No agent feels it."""

from dataclasses import dataclass
from typing import Literal

from proofbar.body import actions
from proofbar.body.figures import Constitution
from proofbar.body.ledger import apply
from proofbar.body.model import Body
from proofbar.body.state import state_at
from proofbar.refusal import Refusal
from proofbar.service.access import wrong_guesses
from proofbar.service.bar import links, menu, tasting, treats
from proofbar.service.bar.tasting import Preview
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables.links import Link
from proofbar.views.owner import effect_line

Action = Literal["look", "drink", "decline"]

_VISITOR = "a visitor"


@dataclass(frozen=True)
class Tasted:
    """What an anonymous visitor gets."""

    cup: Preview
    effect: str


@dataclass(frozen=True)
class Visited:
    """`action` is what this visitor has done with the cup, now or earlier."""

    cup: links.Waiting
    action: Action
    tasted: Tasted | None


def check_guess(ctx: Context, pasted: str, address: str) -> None:
    """For callers with no key: a token that was never issued counts against their address."""
    try:
        links.find(ctx, pasted)
    except Refusal as refusal:
        if refusal.code == "not_found":
            wrong_guesses.count(ctx, "link", address)
        raise


def visit(ctx: Context, pasted: str, action: Action, visitor: str, language: str) -> Visited:
    """`visitor` is a secret of the caller's own. Whoever used the link up is shown the result again."""
    link = links.find(ctx, pasted)
    mark = f"{_VISITOR} {ctx.vault.digest('visitor', visitor or new_id())[:16].hex()}"
    claims: dict[str | None, Action] = {f"{mark} drink": "drink", f"{mark} decline": "decline"}
    if link.claimed_by in claims:
        action = claims[link.claimed_by]
    elif action == "look":
        links.check_unused(ctx, link)
    else:
        _answer(ctx, link, f"{mark} {action}", action)
    tasted = _tasted(ctx, link, language) if action == "drink" else None
    return Visited(links.cup_behind(ctx, link, language), action, tasted)


def drink(ctx: Context, pasted: str, language: str) -> Tasted:
    link = links.find(ctx, pasted)
    tasted = _tasted(ctx, link, language)
    _answer(ctx, link, _VISITOR, "drink")
    return tasted


def decline(ctx: Context, pasted: str) -> None:
    _answer(ctx, links.find(ctx, pasted), _VISITOR, "decline")


def _answer(ctx: Context, link: Link, by: str, action: Action) -> None:
    with ctx.store.write():
        treats.tell_host(ctx, link, declined=action == "decline")
        links.claim(ctx, link, by)


def _tasted(ctx: Context, link: Link, language: str) -> Tasted:
    pack, now = menu.pack_named(ctx, link.pack), ctx.now()
    sober = Body(Constitution(pack.body, pack.compounds), at=now)
    after = apply(sober, actions.drink(sober, now, link.id, link.poured.cup, chance=ctx.chance()))
    effect = effect_line(state_at(after, now), pack.words_in(language).body)
    return Tasted(tasting.described(ctx, link.poured, pack, language), effect)
