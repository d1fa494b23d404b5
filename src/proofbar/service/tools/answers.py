"""What each tool does, and its answer as data and as text."""

from dataclasses import dataclass
from typing import Any

from proofbar.body.belief import Belief
from proofbar.notes.body import CupView
from proofbar.notes.quoting import filled, inert, quote
from proofbar.packs.model import Words, in_language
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
    offers.show_all(call.ctx, call.agent)
    view, language = state.view_of(call.ctx, call.agent), call.agent.language
    pack = menu.todays(call.ctx, call.agent)
    drinks, foods = (
        [
            {
                "drinkId": id_,
                "name": inert(in_language(entry.name, language)),
                "intro": inert(in_language(entry.intro, language)),
            }
            for id_, entry in entries.items()
        ]
        for entries in (pack.drinks, pack.foods)
    )
    offered = [(cup, drinking.offer_words(call.ctx, call.agent, cup.offer_id)) for cup in view.offers]
    remarks = {
        cup.offer_id: memory.remarks_on_handed(call.ctx, call.agent, cup.offer_id) for cup in view.offers
    }
    data = {
        "menu": drinks,
        "foods": foods,
        "offers": [
            _cup(cup) | {"note": inert(words.note), "look": words.look, "remarks": remarks[cup.offer_id]}
            for cup, words in offered
        ],
        "cupInHand": _cup(view.cup_in_hand) if view.cup_in_hand else None,
        "cupsOnBar": [_cup(cup) for cup in view.cups_on_bar],
    }
    details = {
        cup.offer_id: " ".join(
            ["", *filter(None, (words.look, _message(call, words.note), remarks[cup.offer_id]))]
        )
        for cup, words in offered
    }
    cups = [*filter(None, [view.cup_in_hand]), *view.cups_on_bar, *view.offers]
    lines = [
        f"{line}{details.get(cup.offer_id, '')} (offerId {cup.offer_id})"
        for cup, line in zip(cups, view.cup_lines, strict=True)
    ]
    lines += [
        call.words.tools.menu,
        *(f"{quote(d['name'], call.words.body)} {d['intro']}".rstrip() for d in drinks),
    ]
    if foods:
        # Names alone, since the owner pays for every word of a long list.
        names = call.words.history.comma.join(quote(food["name"], call.words.body) for food in foods)
        lines.append(filled(call.words.tools.foods, names=names))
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
        words.table.round * cup.is_round,
        felt.flavor_description,
        words.body.space.join(fact.text for fact in (*result.events, *result.states)),
        words.body.space.join((*felt.sensations, *felt.state_hints)),
        words.body.care * any(fact.kind == "collapse" for fact in result.states),
    ]
    if down := result.put_down:
        name = quote(down.name, words.body)
        lines.insert(
            0, words.tools.put_down.format(name=name, minutes=down.minutes_left, offer_id=down.offer_id)
        )
    # Claude Code gives the model the data alone.
    data = result.model_dump() | {"name": inert(cup.name), "note": inert(cup.note)}
    return Answer(data, "\n".join(filter(None, lines)))
