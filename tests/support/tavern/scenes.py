"""Evenings in SillyTavern, played at its page or from a tape, with what was seen at each step."""

from dataclasses import dataclass

from tests.support.bar import Bar, ok
from tests.support.provider import Provider, Reply
from tests.support.tavern.setups import SETUPS
from tests.support.tavern.story import AGENT, GROUP, KEYWORD, OTHER
from tests.support.tavern.tape import overheard

ASIDE = "Wet hair again, and *no* hat.\nI will not mention it."
SECRETS = ("under the third stair", "behind the barometer", "sold the boat", "tell your brother", "owe him")


@dataclass(frozen=True)
class Seen:
    requests: list
    """What the provider received."""
    shown: str
    drinks: float

    @property
    def request(self):
        return self.requests[-1]

    @property
    def text(self):
        return self.request.text


class Stage(dict):
    """By the name of each step, what was seen."""

    def __init__(self, tavern, setup, bar, provider):
        self.tavern, self.setup, self.bar, self.provider = tavern, setup, bar, provider
        # SillyTavern itself puts a greeting first, and a prefill or a reply to continue last.
        provider.waived |= {"first_role", "last_role"}
        self.agent = bar.add_agent(upstream=provider.upstream, character=AGENT)
        tavern.connect(setup, f"{bar.url}/v1", self.agent.key)

    def step(self, name, action, *arguments, replies):
        replies = [replies] if isinstance(replies, str) else replies
        before = len(self.provider.requests)
        self.provider.script(
            *(Reply([text[at : at + 7] for at in range(0, len(text), 7)]) for text in replies)
        )
        self.bar.clock.advance(seconds=20)
        shown = action(*arguments)
        self[name] = Seen(self.provider.requests[before:], shown, self.agent.state()["lifetimeDrinks"])

    def say(self, name, text, *replies):
        self.step(name, self.tavern.say, text, replies=replies)

    def reset(self):
        ok(self.bar.owner.post(f"/api/agents/{self.agent.id}/reset"))


def evening(stage):
    tavern, agent, say, step = stage.tavern, stage.agent, stage.say, stage.step
    tavern.start_chat(AGENT)
    say("sober", "I brought the lamp oil.", "Put it by the door, then.")
    agent.set(voice="details")
    agent.hand(drinkId="whisky")
    say("cup", "And this is for you.", f"<inner_voice>{ASIDE}</inner_voice>To the lamp, then. <proof_drink/>")
    step("swipe", tavern.swipe, replies="Not while I am on watch. <proof_decline/>")
    tavern.swipe_back()
    say("swiped back", "How does it taste?", "Like a bonfire on a wet beach.")

    agent.hand(drinkId="negroni")
    step("impersonate", tavern.impersonate, replies="I could stay a while.")
    say("second cup", "Try the red one next.", "If you insist on it. <proof_drink/>")
    tavern.edit("the red one next", "the red one, if you dare")
    step("edit", tavern.regenerate, replies="I dare, and I always have. <proof_drink/>")
    step("continue", tavern.carry_on, replies=" Bitter as February, that one.")
    say("continued", "You made a face.", "I did nothing of the kind.")

    agent.drink(vodka=270)
    say("blackout", f"The key is {SECRETS[0]}.\n\nI took the {KEYWORD} money.", "Then I never heard a word.")
    step("blackout swipe", tavern.swipe, replies=f"And I {SECRETS[2]} last spring.")
    say("still out", "ok", f"Do not {SECRETS[3]}, please.")
    step("blackout continue", tavern.carry_on, replies=f" I still {SECRETS[4]} for the engine.")
    tavern.edit(SECRETS[0], SECRETS[1])
    stage.bar.clock.advance(minutes=90)
    step("summary", tavern.summarize, replies="Noor brought oil and two drinks.")
    say("morning", "Do you remember any of it?", "Nothing after the red one.")
    say("later", "ok", "Stop looking at me like that.")
    tavern.forget_before(SECRETS[1])
    say("window", f"Is the {KEYWORD} running?", "Not before the thaw, it is not.")
    stage.reset()
    say("reset", "And now?", "Oh. Oh, no. All of it.")


def drunk_from_the_start(stage):
    """Proofbar has not yet seen which lines are the app's."""
    stage.tavern.start_chat(AGENT)
    stage.agent.drink(vodka=270)
    stage.say("first", f"The key is {SECRETS[0]}.", f"And I {SECRETS[2]} last spring.")
    stage.step("swipe", stage.tavern.swipe, replies=f"Do not {SECRETS[3]}, please.")
    stage.bar.clock.advance(minutes=90)
    stage.say("morning", "Do you remember any of it?", "Not one word of it, no.")
    stage.say("later", "Have some water.", "Leave it on the table.")


def company(stage):
    """Mira, who is the agent, answers first, and Tobias after her."""
    tavern, agent, say, step = stage.tavern, stage.agent, stage.say, stage.step
    tavern.start_chat(GROUP)
    agent.set(voice="details")
    agent.hand(drinkId="whisky")
    mine = f"<inner_voice>{ASIDE}</inner_voice>Mine, I think. <proof_drink/>"
    say("cup", "Who wants this one?", mine, "Tea will do for me, thanks.")
    agent.hand(drinkId="negroni")
    step("other swipes", tavern.swipe, replies="I would not say no. <proof_drink/>")
    step("impersonate", tavern.impersonate, replies="I could stay a while.")
    step("agent again", tavern.trigger, AGENT, replies="The red one is mine too. <proof_drink/>")
    say("next", "Slow down, you two.", "I am perfectly steady.", "She is nothing of the sort.")
    agent.drink(vodka=270)
    say("blackout", f"The key is {SECRETS[0]}.", f"And I {SECRETS[2]} last spring.", f"I will {SECRETS[3]}.")
    stage.bar.clock.advance(minutes=90)
    say("morning", "Do you remember any of it?", "Not one word of it, no.", "I remember enough for both.")
    step("other again", tavern.trigger, OTHER, replies="More tea, anyone at all?")


def open_bar(stage):
    """A whole evening with no tool and no page of Proofbar's."""
    tavern, agent, say = stage.tavern, stage.agent, stage.say
    agent.set(openBar=True)
    tavern.start_chat(AGENT)
    say(
        "pour",
        "*给你倒了一杯威士忌*",
        '*接过来喝了* 今天怎么这么好？<proof_drink name="威士忌" kind="spirit"/>',
    )
    say("order", "What will you have next?", 'A beer, to slow down. <proof_drink name="a beer" kind="beer"/>')
    say("eat", "I baked this for you.", 'You remembered. <proof_eat name="birthday cake" kind="sweet"/>')
    say(
        "another",
        "One more?",
        'Go on, then. <proof_drink name="negroni"/><proof_eat name="peanuts" kind="snack"/>',
    )
    stage.step("swipe", tavern.swipe, replies='Water, I think. <proof_drink name="water"/>')
    late = 'Line them up. <proof_drink name="three whiskies"/><proof_drink name="Long Island Iced Tea"/>'
    say("too much", "It is your birthday, you know.", late)
    stage.bar.clock.advance(hours=7)
    say("morning", "How is your head?", "Do not speak so loudly.")
    stage.before_soup = agent.state()
    say("soup", "*端来一碗醒酒汤*", '*一口一口喝完* 活过来了。<proof_eat name="醒酒汤" kind="soup"/>')
    say("after", "Better?", "A good deal better.")
    stage.after_soup, stage.log = agent.state(), agent.history()["items"]


SCENES = {
    "open_bar": open_bar,
    "evening": evening,
    "drunk_from_the_start": drunk_from_the_start,
    "company": company,
}


def played(tavern, scene, setup, home):
    """The stage after the scene. Its `sent` holds the bodies that reached the gateway."""
    with Bar(home) as bar, Provider() as provider, overheard() as sent:
        stage = Stage(tavern, SETUPS[setup], bar, provider)
        SCENES[scene](stage)
        stage.traffic = ok(bar.owner.get(f"/api/agents/{stage.agent.id}/traffic"))
    stage.sent = sent
    return stage
