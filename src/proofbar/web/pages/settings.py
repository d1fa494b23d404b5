"""An agent's settings, and the few that belong to the whole bar."""

from starlette.responses import Response

from proofbar.body.figures import LIFELIKE_PACE
from proofbar.service import agents
from proofbar.service.access import owner, sessions
from proofbar.service.agents import keys, oauth
from proofbar.service.voice import receiver, undelivered
from proofbar.web.visit import Visit, route

_CLEARANCE_PACES = {LIFELIKE_PACE, 1.0, 2.0, 4.0}
_RECOVERY_PACES = {1.0, 2.5, 10.0, 60.0}


def settings_page(visit: Visit) -> Response:
    ctx, agent = visit.ctx, visit.agent
    pack = ctx.packs.get(agent.pack)
    return visit.render(
        "settings.html",
        agent=agents.shown(agent),
        pack=pack,
        words=pack.words_in(visit.language),
        voice_words=pack.words_in(agent.language).voice,
        pack_problems=ctx.packs.problems(),
        clearance_paces=sorted(_CLEARANCE_PACES | {agent.tuning.clearance_pace}),
        recovery_paces=sorted(_RECOVERY_PACES | {agent.tuning.recovery_pace}),
        outbox=undelivered.waiting(ctx, agent.id, visit.language),
        **_keys_of(visit),
        **_of_the_bar(visit),
    )


def bar_settings_page(visit: Visit) -> Response:
    return visit.render("bar_settings.html", **_of_the_bar(visit))


def _of_the_bar(visit: Visit) -> dict[str, object]:
    return {"devices": sessions.devices(visit.ctx, visit.session), "zones": visit.times.zones()}


def key_list(visit: Visit) -> Response:
    return visit.render("parts/keys.html", agent=visit.agent, **_keys_of(visit))


def _keys_of(visit: Visit) -> dict[str, object]:
    return {
        "keys": keys.keys_of(visit.ctx, visit.agent),
        "grants": oauth.grants_of(visit.ctx, visit.agent.id),
    }


def rotate_key(visit: Visit) -> Response:
    return visit.render("parts/secret.html", kind="key", secret=keys.rotate_key(visit.ctx, visit.agent.id))


def signing_secret(visit: Visit) -> Response:
    secret = receiver.signing_secret(visit.ctx, visit.agent)
    return visit.render("parts/secret.html", kind="signing", secret=secret)


def sign_in_link(visit: Visit) -> Response:
    link = visit.as_reached(owner.make_sign_in_link(visit.ctx).url)
    return visit.render("parts/secret.html", kind="sign_in", secret=link)


ROUTES = [
    route("GET", "/settings", bar_settings_page),
    route("GET", "/agents/{agent}/settings", settings_page),
    route("GET", "/agents/{agent}/keys", key_list),
    route("POST", "/agents/{agent}/key", rotate_key),
    route("POST", "/agents/{agent}/signing-secret", signing_secret),
    route("POST", "/signin-link", sign_in_link),
]
