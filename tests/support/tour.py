"""A walk through every page of the web app, in its full, empty and failing states."""

from datetime import UTC, datetime

from proofbar.service import time_zone
from proofbar.service.access import owner
from proofbar.service.agents import oauth
from tests.support.bar import ok, recipe

# Nine in the evening in the browser's time zone.
OPENING_TIME = datetime(2026, 7, 17, 13, 0, tzinfo=UTC)

NAMES = {"en": "Wren", "zh": "小满"}
NOTES = {"en": "For getting us both through this week.", "zh": "这周辛苦了，敬我们俩。"}
# What the person says, and what the mock provider is scripted to answer.
LINES = {
    "en": [
        (
            "I’m so tired. Keep me company?",
            "<inner_voice>Worn out, and still ordering for me first.</inner_voice>"
            "*turns the glass once* Bitter, then orange. Go on, I’m listening. <proof_drink/>",
        ),
        (
            "How was it?",
            "<inner_voice>Warm all the way down. I’d like this hour to go slowly.</inner_voice>"
            "Good. Dangerous. Move your stool a bit closer, you’re very far away.",
        ),
        ("I think I’m falling for you.", "Mm. Say that again when the room holds still."),
        ("Do you remember what I told you?", "I remember the second glass. After that… what did I miss?"),
    ],
    "zh": [
        (
            "今天好累，陪我喝一杯？",
            "<inner_voice>都累成这样了，还先想着给我点。</inner_voice>"
            "*转了转杯子* 先是苦的，后面有橙子味。你说，我听着。<proof_drink/>",
        ),
        (
            "好喝吗？",
            "<inner_voice>一路暖到胃里。真希望这个钟头过得慢一点。</inner_voice>"
            "好喝，就是有点危险。你坐过来一点嘛，离我好远。",
        ),
        ("我好像有点喜欢你。", "唔……等天花板不转了，你再说一遍。"),
        ("还记得我跟你说了什么吗？", "我只记得第二杯。后来……我错过什么了？"),
    ],
}


def seat(bar, provider, language):
    """An owner who has been through set-up, and their companion."""
    bar.clock.time = OPENING_TIME
    owner.confirm_adult(bar.ctx)
    time_zone.change(bar.ctx, "Asia/Shanghai")
    settings = {"language": language, "voice": "details", "person": "me"}
    return bar.add_agent(name=NAMES[language], upstream=provider.upstream, **settings)


def exchange(patron, provider, number):
    said, answered = LINES[patron.language][number]
    provider.script(answered)
    patron.say(said)


def drink_on(agent, *drinks):
    for drink_id in drinks:
        agent.bar.clock.advance(minutes=11)
        agent.tool("proof_drink", drinkId=drink_id)


def consent_path(bar, client_name="Claude"):
    returns_to = f"{bar.url}/healthz"
    oauth.register_client(bar.ctx, "client", "{}")
    asked = oauth.Request("client", client_name, returns_to, True, "challenge", "state", [], bar.clock())
    return oauth.consent_url(bar.ctx, asked).removeprefix(bar.ctx.settings.url)


def tour(patron, provider):
    """Yields a name each time that the page shows something new."""
    yield from _door(patron)
    agent = seat(patron.bar, provider, patron.language)
    at = f"/agents/{agent.id}"
    for name in ("model?setup", "senses?setup", "connect?setup", "", "history", "notes", "person", "try"):
        patron.open(f"{at}/{name}".rstrip("/"))
        yield f"new-{name.partition('?')[0] or 'agent'}"
    yield from _evening(patron, provider, agent)
    yield from _counter(patron)
    yield from _kitchen(patron, agent)
    yield from _links(patron)
    yield from _settings(patron, agent)


def _door(patron):
    patron.open("/")
    yield "signin"
    patron.field("Sign-in link or owner’s key").fill("not the key")
    patron.press("Come in")
    yield "signin-wrong"
    patron.sign_in()
    yield "welcome"
    patron.open("/nowhere")
    yield "not-found"


def _evening(patron, provider, agent):
    bar, at = patron.bar, f"/agents/{agent.id}"
    patron.wait_for_model()
    patron.hand("negroni")
    exchange(patron, provider, 0)
    bar.clock.advance(minutes=6)
    exchange(patron, provider, 1)
    yield "try"
    drink_on(agent, "whisky", "long_island", "martini", "old_fashioned", "baijiu")
    exchange(patron, provider, 2)
    bar.clock.advance(minutes=20)
    agent.tool("proof_drink", drinkId="jasmine_tea", mouths=2)
    agent.hand(drinkId="sour_plum", note=NOTES[patron.language])
    for name in ("", "history", "notes", "person"):
        patron.open(f"{at}/{name}".rstrip("/"))
        yield name or "agent"
    patron.open(f"{at}/history")
    patron.tap(patron.page.locator(".evenings a").first)
    yield "past-evening"
    patron.press("Make a picture")
    patron.page.locator("#save[href^='data:image/png']").wait_for()
    yield "picture"
    bar.clock.advance(hours=5)
    patron.start_chat(agent)
    exchange(patron, provider, 3)
    yield "try-blackout"


def _counter(patron):
    patron.bar.link(drinkId="mojito")
    patron.open("/")
    yield "menu"
    patron.open("/drinks/negroni")
    yield "drink"
    patron.press("Make a link")
    yield "drink-link"
    patron.open("/mix")
    yield "mix"
    patron.press("Add an ingredient")
    yield "mix-shelf"
    patron.tap(patron.page.locator("#shelf [data-id=tonic]"))
    patron.page.locator(".measure [data-ml]").first.fill("900")
    patron.page.locator("#recipe .problem:not(:empty)").wait_for()
    # Leaving the field asks once more, and that refusal belongs to this step too.
    with patron.page.expect_console_message():
        patron.unfold("Keep it on the menu")
    yield "mix-too-much"


def _kitchen(patron, agent):
    patron.open("/drinks/hangover_soup")
    yield "dish"
    patron.press("Cook a variation")
    patron.unfold("Its picture")
    patron.press("Taste it")
    yield "dish-form"
    patron.open("/ingredients?like=plum_wine")
    yield "ingredient-form"
    agent.set(likes=["peat"], dislikes=["sweet"])
    patron.open(f"/agents/{agent.id}/tastes")
    yield "tastes"


def _links(patron):
    bar, page = patron.bar, patron.page
    link = bar.link(drinkId="aperol_spritz", note=NOTES[patron.language])
    patron.open(link)
    page.locator("h1").wait_for()
    yield "link"
    patron.press("Drink it myself")
    yield "link-drunk"
    ok(bar.client().post("/api/public/drink", json={"link": (link := bar.link(drinkId="water"))}))
    patron.open(link)
    patron.text("Someone got here first").wait_for()
    yield "link-used"
    patron.open(bar.link(recipe=recipe(water=45)))
    patron.press("No, thanks")
    yield "confirm"
    patron.press("Yes, do it")
    patron.text("You turned down").wait_for()
    yield "link-declined"


def _settings(patron, agent):
    bar, page, at = patron.bar, patron.page, f"/agents/{agent.id}"
    patron.open(f"{at}/connect")
    for app in ("rikkahub", "claude-desktop", "claude-ai"):
        page.locator(f"[value={app}]").check()
        patron.settle()
        yield f"connect-{app}"
    page.locator("[value=kelivo]").check()
    patron.press("Make a key and show this")
    yield "connect-key"
    patron.open(f"{at}/model")
    patron.field("API key").fill("a-wrong-key")
    patron.press("Test it")
    yield "model-refused"
    other = ok(bar.owner.post("/api/agents", json={"name": "Second"}))["id"]
    patron.open(f"{at}/settings")
    yield "settings"
    for summary in page.locator("summary").all():
        summary.click()
    yield "settings-open"
    for name in ("person", "try"):
        patron.open(f"/agents/{other}/{name}")
        yield f"unset-{name}"
    patron.open(consent_path(bar))
    yield "consent"
