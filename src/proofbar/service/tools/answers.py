"""What each tool does, and its answer as data and as text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from proofbar.body.belief import Belief
from proofbar.notes.body import CupView
from proofbar.notes.quoting import filled, inert, quote
from proofbar.packs.model import Drink, Words, in_language
from proofbar.service import notes
from proofbar.service.bar import drinking, links, menu, offers, state, treats
from proofbar.service.bar.results import CupShown, DrinkResult, FactShown
from proofbar.service.past import memory
from proofbar.service.runtime.context import Context
from proofbar.service.tools import arguments
from proofbar.service.voice import respond as responding
from proofbar.store.tables.agents import Agent


@dataclass(frozen=True)
class Call:
    ctx: Context
    agent: Agent
    words: Words
    idempotency_key: str | None = None


@dataclass(frozen=True)
class Answer:
    data: dict[str, Any]
    text: str


def turn_context(call: Call, _given: arguments.Nothing) -> Answer:
    view = state.view_of(call.ctx, call.agent)
    text = notes.for_turn_context(call.ctx, call.agent)
    states = [FactShown.model_validate(fact).model_dump() for fact in view.states]
    data = {"text": text, "stateHints": list(view.hints), "states": states}
    return Answer(data, text or call.words.tools.nothing_to_say)


def bar(call: Call, _given: arguments.Nothing) -> Answer:
    ctx, agent, words = call.ctx, call.agent, call.words
    offers.show_all(ctx, agent)
    view, pack = state.view_of(ctx, agent), menu.todays(ctx, agent)
    drinks, foods = _listed(pack.drinks, agent.language), _listed(pack.foods, agent.language)
    offered, details = [], {}
    for cup in view.offers:
        seen = drinking.offer_words(ctx, agent, cup.offer_id)
        remarks = memory.remarks_on_handed(ctx, agent, cup.offer_id)
        offered.append(_cup(cup) | {"note": inert(seen.note), "look": seen.look, "remarks": remarks})
        details[cup.offer_id] = (seen.look, _message(call, seen.note), remarks)
    data = {
        "menu": drinks,
        "foods": foods,
        "offers": offered,
        "cupInHand": _cup(view.cup_in_hand) if view.cup_in_hand else None,
        "cupsOnBar": [_cup(cup) for cup in view.cups_on_bar],
    }
    cups = [*filter(None, [view.cup_in_hand]), *view.cups_on_bar, *view.offers]
    lines = [
        " ".join(filter(None, (line, *details.get(cup.offer_id, ()), f"(offerId {cup.offer_id})")))
        for cup, line in zip(cups, view.cup_lines, strict=True)
    ]
    lines.append(words.tools.menu)
    lines += (f"{quote(each['name'], words.body)} {each['intro']}".rstrip() for each in drinks)
    if foods:
        # Names alone, since the owner pays for every word of a long list.
        names = words.history.comma.join(quote(food["name"], words.body) for food in foods)
        lines.append(filled(words.tools.foods, names=names))
    return Answer(data, "\n".join(lines))


def look(call: Call, given: arguments.Look) -> Answer:
    cup, words = links.look(call.ctx, given.link, call.agent.language, call.agent), call.words.body
    remarks = words.space.join(memory.remarks_on(call.ctx, call.agent, cup.contents))
    lines = (quote(cup.name, words), cup.look.text, _message(call, cup.note), remarks)
    data = {"name": inert(cup.name), "note": inert(cup.note), "look": cup.look.text, "remarks": remarks}
    return Answer(data, "\n".join(filter(None, lines)))


def drink(call: Call, given: arguments.Drink) -> Answer:
    return _drunk(call, drinking.order(call.ctx, call.agent, given.drink_id, given.mouths))


def drink_link(call: Call, given: arguments.DrinkLink) -> Answer:
    return _drunk(
        call, links.drink(call.ctx, call.agent, given.link, given.mouths, _beliefs(call, given.beliefs))
    )


def sip(call: Call, given: arguments.Sip) -> Answer:
    return _drunk(
        call, drinking.sip(call.ctx, call.agent, given.offer_id, given.mouths, _beliefs(call, given.beliefs))
    )


def reject(call: Call, given: arguments.Reject) -> Answer:
    if given.link:
        links.decline(call.ctx, call.agent, given.link)
    else:
        drinking.decline(call.ctx, call.agent, given.offer_id)
    return Answer({"text": call.words.tools.declined}, call.words.tools.declined)


def pour(call: Call, given: arguments.Pour) -> Answer:
    name, url = treats.order(call.ctx, call.agent, given.drink_id)
    text = filled(call.words.table.poured, name=quote(name, call.words.body), link=url)
    return Answer({"name": inert(name), "url": url}, text)


def history(call: Call, given: arguments.History) -> Answer:
    text = "\n".join(memory.evenings_in_words(call.ctx, call.agent, given.topic or ""))
    return Answer({"text": text}, text)


def reset(call: Call, _given: arguments.Nothing) -> Answer:
    drinking.reset(call.ctx, call.agent, "tool")
    return Answer({"text": call.words.tools.sobered}, call.words.tools.sobered)


def respond(call: Call, given: arguments.Respond) -> Answer:
    sent = responding.respond(
        call.ctx,
        call.agent,
        given.text,
        given.inner_voice,
        given.reply_to,
        idempotency_key=call.idempotency_key,
    )
    return Answer(dict(sent), call.words.tools.responded[sent["status"]])


def _listed(entries: Mapping[str, Drink], language: str) -> list[dict[str, str]]:
    return [
        {
            "drinkId": id_,
            "name": inert(in_language(entry.name, language)),
            "intro": inert(in_language(entry.intro, language)),
        }
        for id_, entry in entries.items()
    ]


def _beliefs(call: Call, forms: tuple[arguments.BeliefForm, ...]) -> list[Belief]:
    pack = menu.pack_of(call.ctx, call.agent)
    return [form.belief(pack) for form in forms]


def _cup(cup: CupView) -> dict[str, Any]:
    return CupShown.model_validate(cup).model_dump()


def _message(call: Call, note: str) -> str:
    return note and call.words.tools.message.format(note=quote(note, call.words.body))


def _drunk(call: Call, result: DrinkResult) -> Answer:
    words, felt = call.words, result.projection
    cup = drinking.poured_of(call.ctx, call.agent, result.offer_id).cup_in(call.agent.language)
    verb = words.tools if cup.verb == "drink" else words.tools.verbs[cup.verb]
    how_much = verb.sipped if result.partial else verb.emptied
    lines = [
        how_much.format(
            name=quote(cup.name, words.body), mouths=result.remaining_mouths, offer_id=result.offer_id
        ),
        _message(call, cup.note),
        words.table.round if cup.is_round else "",
        felt.flavor_description,
        words.body.space.join(fact.text for fact in (*result.events, *result.states)),
        words.body.space.join((*felt.sensations, *felt.state_hints)),
        words.body.care if any(fact.kind == "collapse" for fact in result.states) else "",
    ]
    if down := result.put_down:
        name = quote(down.name, words.body)
        lines.insert(
            0, words.tools.put_down.format(name=name, minutes=down.minutes_left, offer_id=down.offer_id)
        )
    # Claude Code gives the model the data alone.
    data = result.model_dump() | {"name": inert(cup.name), "note": inert(cup.note)}
    return Answer(data, "\n".join(filter(None, lines)))
