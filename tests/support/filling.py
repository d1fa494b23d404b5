"""One evening that leaves rows in every table, all made through the doors."""

import base64
import hashlib
import re
from urllib.parse import parse_qsl, urlsplit

from sqlalchemy import func, select

from proofbar.store.migrate import all_tables
from tests.support.bar import ok, recipe
from tests.support.people import evidence, report

CALLBACK = "http://127.0.0.1/callback"


def fill(bar, provider, receiver):
    """Gives what a later visitor needs in order to find everything again."""
    receiver.answer = lambda post: 503
    ok(bar.owner.patch("/api/owner", json={"timeZone": "Asia/Shanghai"}))
    ok(bar.owner.post("/api/drinks", json={"name": "夜航", "recipe": recipe(gin=45, water=60)}))
    agent = bar.add_agent(
        name="小满",
        upstream=provider.upstream,
        person="former",
        respond=True,
        webhook={"url": receiver.url, "token": "hook-token"},
    )
    agent.set(person="me")
    ok(bar.owner.delete("/api/people/me/evidence"))
    messages = []

    def say(text):
        bar.clock.advance(minutes=1)
        messages.append({"role": "user", "content": text})
        answer = ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        messages.append({"role": "assistant", "content": answer["choices"][0]["message"]["content"]})

    # Enough entries for a checkpoint.
    for _ in range(49):
        ok(bar.owner.post(f"/api/agents/{agent.id}/reset"))
    receipt = ok(
        agent.http.post(
            "/api/tools/proof_drink", json={"drinkId": "夜航"}, headers={"Idempotency-Key": "first"}
        )
    )
    say("I'm so tired tonight.")
    used = bar.link(recipe=recipe(vodka=270))
    agent.tool("proof_drink_link", link=used)
    say("The password is swordfish.")
    say("Are you still there?")
    provider.script(" ".join(f"In hour {hour} they talked and drank a little more." for hour in range(6)))
    asked = {"model": "m", "messages": [*messages, {"role": "user", "content": "Sum up."}]}
    forwarded = provider.last.json["messages"]
    ok(agent.http.post("/quiet/v1/chat/completions", json=asked))
    agent.hand(drinkId="negroni")
    sent = evidence(report(bar.clock(), "stress", "high"))
    ok(agent.http.post("/api/person/evidence", json=sent))
    reply = {"text": "Good night", "inner_voice": "Stay"}
    ok(agent.http.post("/api/tools/respond", json=reply, headers={"Idempotency-Key": "reply"}))
    ok(bar.owner.post(f"/api/agents/{agent.id}/pass"))
    bar.client().post("/api/public/look", json={"link": "#" + "0" * 32})
    browser = signed_in(bar)
    return {
        "agent": {"id": agent.id, "key": agent.key, "name": agent.name},
        "messages": messages,
        "forwarded": forwarded,
        "receipt": receipt,
        "usedLink": used,
        "freeLink": bar.link(drinkId="夜航"),
        "evidence": sent,
        "reply": reply,
        "cookies": dict(browser.cookies),
        "accessToken": granted(browser, agent)["access_token"],
    }


def signed_in(bar):
    browser, link = bar.client(), ok(bar.owner.post("/api/owner/link"))["url"]
    ok(browser.post("/signin", json={"key": link}))
    browser.headers["X-CSRF-Token"] = re.search(r'data-csrf="(\w+)"', browser.get("/setup").text)[1]
    return browser


def granted(browser, agent):
    verifier = "v" * 50
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
    app = {"client_name": "An app", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    client = {
        "client_id": ok(browser.post("/oauth/register", json=app))["client_id"],
        "redirect_uri": CALLBACK,
    }
    asked = client | {"response_type": "code", "code_challenge": challenge}
    consent = browser.get("/oauth/authorize", params=asked).headers["location"]
    allowed = {"request": _query(consent)["request"], "agentId": agent.id, "answer": "allow"}
    code = _query(ok(browser.post("/consent", json=allowed))["next"])["code"]
    redeemed = client | {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
    return client | ok(browser.post("/oauth/token", data=redeemed))


def _query(url):
    return dict(parse_qsl(urlsplit(url).query))


def row_counts(bar):
    with bar.ctx.store.read() as tx:
        tables = all_tables().tables
        return {name: tx.scalar(select(func.count()).select_from(tables[name])) for name in tables}
