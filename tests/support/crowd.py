"""Clients that keep a server busy while it is killed, and then check its books against their own.

Each repeats a request until it is answered, as a real client does. After a kill it also repeats
its last answered one, as if that answer had been lost.
"""

import itertools
import json
import os
import random
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx

from tests.support.bar import ok, recipe, refusal
from tests.support.people import evidence, report
from tests.support.provider import Reply
from tests.support.receiver import eventually

SIP = recipe(vodka=0.1, water=1)


class Regular:
    """One client. `act(n)` does its nth thing, and `audit()` yields whatever is amiss."""

    def __init__(self, crowd, **settings):
        self.crowd, self.bar = crowd, crowd.bar
        self.agent = self.bar.add_agent(**settings)
        self.done = {}

    def post(self, http, path, body, key=None):
        headers = {"Idempotency-Key": key} if key else {}
        while (response := self.crowd.attempt(http.post, path, json=body, headers=headers)) is None:
            pass
        return response

    def run(self):
        kills = 0
        for number in itertools.count():
            if self.crowd.closing.is_set():
                return
            # The kill cut the request before this one, so the last answer before it is two back.
            if kills != (kills := self.crowd.kills) and number > 1:
                self.act(number - 2)
            self.done[number] = self.act(number)
            self.crowd.answered.release()


def drunk_by(agent):
    items, page = [], agent.history(limit=200)
    while page["next"]:
        items += page["items"]
        page = agent.history(limit=200, before=page["next"])
    return [item for item in items + page["items"] if item["kind"] == "drank"]


def differences(what, acknowledged, found):
    acknowledged, found = Counter(acknowledged), Counter(found)
    if lost := acknowledged - found:
        yield f"{what} lost: {lost.total()}"
    if doubled := found - acknowledged:
        yield f"{what} doubled: {doubled.total()}"


class Drinker(Regular):
    def __init__(self, crowd):
        super().__init__(crowd, clearancePace=60)
        ok(self.bar.owner.post("/api/drinks", json={"name": "Drop", "recipe": SIP}))

    def act(self, number):
        return ok(self.post(self.agent.http, "/api/tools/proof_drink", {"drinkId": "Drop"}, f"{number}"))[
            "offerId"
        ]

    def audit(self):
        drunk = drunk_by(self.agent)
        yield from differences("drinks", self.done.values(), (item["offerId"] for item in drunk))
        if abs(self.agent.state()["lifetimeDrinks"] - sum(item["standardDrinks"] for item in drunk)) > 1e-6:
            yield "the body is not what its ledger says"


class Claimer(Regular):
    """Drinks from a link with no Idempotency-Key, and then a rival tries the same link."""

    def __init__(self, crowd):
        super().__init__(crowd, clearancePace=60)
        self.rival = self.bar.add_agent()

    def act(self, number):
        link = {"link": ok(self.post(self.bar.owner, "/api/links", {"recipe": SIP}, f"link {number}"))["url"]}
        drunk = ok(self.post(self.agent.http, "/api/tools/proof_drink_link", link))
        self.post(self.rival.http, "/api/tools/proof_drink_link", link)
        return drunk["offerId"], link

    def audit(self):
        drunk = (item["offerId"] for item in drunk_by(self.agent) + drunk_by(self.rival))
        yield from differences("link claims", (offer for offer, _ in self.done.values()), drunk)
        looks = (self.rival.try_tool("proof_look", **link) for _, link in self.done.values())
        if any(look.is_success or refusal(look) != (410, "link_used") for look in looks):
            yield "a used link is free again"


class Reporter(Regular):
    def __init__(self, crowd):
        super().__init__(crowd, person="me")
        self.since = datetime.now(UTC).replace(microsecond=0)

    def act(self, number):
        at = self.since + timedelta(milliseconds=number)
        ok(
            self.post(
                self.agent.http, "/api/person/evidence", evidence(report(at), event_ref=f"test:{number}")
            )
        )
        return at

    def audit(self):
        kept = ok(self.bar.owner.get("/api/people/me/evidence", params={"limit": 100_000}))["items"]
        times = (datetime.fromisoformat(item["observedAt"]) for item in kept)
        yield from differences("evidence", self.done.values(), times)


class Responder(Regular):
    """A kill may have a batch posted twice, so the receiver goes by its id, as the manual tells it to."""

    def __init__(self, crowd):
        super().__init__(crowd, respond=True, webhook={"url": crowd.receiver.url})

    def act(self, number):
        ok(self.post(self.agent.http, "/api/tools/respond", {"text": f"{number}"}, f"{number}"))
        return f"{number}"

    def audit(self):
        eventually(lambda: not ok(self.bar.owner.get(f"/api/agents/{self.agent.id}/outbox"))["queued"], 120)
        arrived = list({post.id: post.texts[-1] for post in self.crowd.receiver.posts}.values())
        yield from differences("batches", self.done.values(), arrived)
        if arrived != sorted(arrived, key=int):
            yield "batches out of order"


class Confider(Regular):
    """Tells secrets in a blackout. Once the provider has seen a turn, the chat moves on, answered or not."""

    def __init__(self, crowd):
        super().__init__(crowd, upstream=crowd.provider.upstream, clearancePace=0.1)
        self.heard, self.leaks, self.blind, self.turns = set(), 0, 0, []
        crowd.provider.default = self._answer
        self.opening = [
            {"role": "user", "content": "Good evening."},
            {"role": "assistant", "content": "Welcome."},
        ]
        ok(self.agent.http.post("/v1/chat/completions", json={"model": "m", "messages": self.opening[:1]}))
        self.agent.drink(vodka=270)

    def _answer(self, request):
        secrets = [word for word in request.text.split() if word.startswith("secret-")]
        if not secrets:
            return "Welcome."
        self.heard.add(secrets[-1])
        self.leaks += len(secrets) > 1
        self.blind += "Good evening." not in request.text
        return Reply(["I will keep ", f"{secrets[-1]} safe."], pause=0.005)

    def act(self, number):
        secret = f"secret-{number}"
        if secret in self.heard:
            return None
        asked = {"role": "user", "content": f"Listen: {secret}"}
        body = {"model": "m", "stream": True, "messages": [*self.opening, *self.turns[-16:], asked]}
        response = None
        while secret not in self.heard:
            response = self.crowd.attempt(self.agent.http.post, "/v1/chat/completions", json=body)
            assert response is None or response.is_success, response.text
        said = f"I will keep {secret} safe." if response else "I will keep"
        self.turns += [asked, {"role": "assistant", "content": said}]
        return secret

    def audit(self):
        if self.leaks:
            yield f"hidden turns shown: {self.leaks}"
        if self.blind:
            yield f"sober turns hidden: {self.blind}"


class Crowd:
    def __init__(self, bar, provider, receiver):
        self.bar, self.provider, self.receiver = bar, provider, receiver
        self.open, self.closing, self.answered = threading.Event(), threading.Event(), threading.Semaphore(0)
        self.kills = self.cut = 0
        self.regulars = [kind(self) for kind in (Drinker, Claimer, Reporter, Responder, Confider)]

    def attempt(self, send, *arguments, **options):
        assert self.open.wait(120), "the server did not come back"
        try:
            return send(*arguments, **options)
        except httpx.TransportError as error:
            self.cut += not isinstance(error, httpx.ConnectError)
            time.sleep(0.01)
            return None

    def outlast(self, kills, seed=1):
        """Kill the server that many times under load, and now and then as it starts. Gives what is amiss."""
        dice = random.Random(seed)
        with ThreadPoolExecutor(len(self.regulars)) as threads:
            running = [threads.submit(regular.run) for regular in self.regulars]
            try:
                self.open.set()
                while self.kills < kills and not any(each.done() for each in running):
                    self._kill(dice)
            finally:
                self.closing.set()
                self.open.set()
            for each in running:
                each.result()
        return [problem for regular in self.regulars for problem in regular.audit()]

    def _kill(self, dice):
        while self.answered.acquire(blocking=False):
            pass
        # Counted in answers, so that a slow machine does as much work between two kills.
        for _ in range(dice.randint(3, 20)):
            assert self.answered.acquire(timeout=60), "the server stopped answering"
        time.sleep(dice.uniform(0, 0.02))
        self.open.clear()
        self.bar.kill()
        self.kills += 1
        if dice.random() < 0.1:
            self.bar.launch()
            time.sleep(dice.uniform(0, 0.1))
            self.bar.kill()
        self.bar.start()
        self.open.set()

    def tally(self):
        done = {type(regular).__name__: len(regular.done) for regular in self.regulars}
        return json.dumps({"kills": self.kills, "requests cut": self.cut} | done)


def forget(script):
    """What a faulty server would have failed to commit, removed before it starts."""
    with closing(sqlite3.connect(f"{os.environ['PROOF_HOME']}/proofbar.db")) as database:
        database.executescript(f"PRAGMA foreign_keys = ON; BEGIN; {script}; COMMIT")
