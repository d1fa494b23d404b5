"""The evening itself. An app is anything that can `say` and `regenerate`."""

from collections import defaultdict

from tests.support.provider import Reply, Usage

ASIDE = "Wet hair again <3 & no *umbrella*.\nI could <b>scold</b>, but I will not."
SECRET = "The spare key is under the blue flowerpot"
PROMISE = "I will never tell a soul about that flowerpot"
SUMMARY = (
    "They came in from the rain and sat by the stove. A negroni was handed over and drunk with thanks, "
    "and the talk then grew slow and warm. Nothing is planned for tomorrow yet, and they have agreed to "
    "speak again in the morning, once both have slept."
)
# What tells each side request from a turn, and the answer that its app expects.
SIDE_REQUESTS = {
    "title": (("concise title", "concise, 3-5 word title"), '{"title": "Rain"}'),
    "tags": (("broad tags",), '{"tags": ["General"]}'),
    "follow-ups": (('"follow_ups"',), '{"follow_ups": ["Tell me more"]}'),
    "compaction": (("produce a concise summary", "will be compacted"), SUMMARY),
}
# Both apps compact a chat once the provider says that it has grown this long.
_TOO_LONG = Usage(500_000, 10, unasked=True)


def kind_of(request):
    return next(
        (kind for kind, (signs, _) in SIDE_REQUESTS.items() if any(map(request.text.count, signs))), "turn"
    )


class Evening:
    def __init__(self, bar, provider):
        self.bar, self.provider = bar, provider
        self.agent = bar.add_agent(upstream=provider.upstream, voice="details")
        self.requests = defaultdict(list)
        """What reached the provider in each step."""
        self.drinks = {}
        """The standard drinks in the body after each step."""
        self.settle = lambda: None
        """Waits for the requests that a real app sends in the background."""
        self.after_step = lambda name: None
        provider.default = self._answer

    def play(self, app):
        agent, step = self.agent, self._step
        step(
            "aside", lambda: app.say("I walked here."), f"<inner_voice>{ASIDE}</inner_voice>Sit by the stove."
        )
        agent.hand(drinkId="negroni", note="For the rain")
        step("cup", lambda: app.say("This one is for you."), "Bitter and bright, thank you.<proof_drink/>")
        step("declined", app.regenerate, "Not yet, keep it cold for me.<proof_decline/>")
        step("drunk again", app.regenerate, "Oh, go on then, here is to us.<proof_drink/>")
        step("warm", lambda: app.say("How was it?"), "Like an orange that holds a grudge.")
        agent.drink(vodka=270)
        step("secret", lambda: app.say(f"{SECRET}."), f"{PROMISE}.")
        step("forgotten", lambda: app.say("What did I just tell you?"), "Did you say something?", _TOO_LONG)
        step("compacted", lambda: app.say("Never mind, go to sleep."), "The room is turning slowly.")
        self.bar.clock.advance(days=3)
        step("morning", lambda: app.say("Good morning, how is your head?"), "Better than I deserve.")
        return self

    def turn(self, step):
        (request,) = (each for each in self.requests[step] if kind_of(each) == "turn")
        return request

    def _step(self, name, act, text, usage=None):
        self._reply, before = Reply(text, usage=usage), len(self.provider.requests)
        act()
        self.settle()
        chats = [request for request in self.provider.requests[before:] if request.protocol]
        self.requests[name] = chats
        self.drinks[name] = self.agent.state()["lifetimeDrinks"]
        self.after_step(name)

    def _answer(self, request):
        kind = kind_of(request)
        return self._reply if kind == "turn" else SIDE_REQUESTS[kind][1]
