import asyncio
import contextlib
import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import threading
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from proofbar.voice import DeliveryFailed, build_batch, deliver, webhook
from tests.support.bar import free_port
from tests.support.receiver import Receiver, eventually

MANUAL = (Path(__file__).parents[2] / "docs" / "voice.md").read_text(encoding="utf-8")
EXAMPLE_RECEIVER, EXAMPLE_USE = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
SECRET = "whsec_" + "c2VjcmV0" * 4


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


def test_the_aside_comes_first_and_only_the_reply_answers_a_message():
    at = datetime(2026, 11, 4, 5, 14, 9, 500, tzinfo=timezone(timedelta(hours=8)))
    assert build_batch(" 过来。\n", "手真凉。", 0, at=at) == {
        "type": "respond",
        "messages": [
            {"kind": "inner_voice", "text": "手真凉。", "ts": "2026-11-03T21:14:09Z"},
            {"kind": "reply", "text": "过来。", "ts": "2026-11-03T21:14:09Z", "reply_to": "0"},
        ],
    }


@pytest.mark.parametrize("blank", ["", " \r\n", "\u3000\u200b\ufeff"])
def test_a_blank_aside_is_left_out_and_a_blank_reply_is_an_error(blank):
    [reply] = build_batch("Hi.", blank, blank)["messages"]
    assert reply.keys() == {"kind", "text", "ts"}
    with pytest.raises(ValueError, match="reply is blank"):
        build_batch(blank, "Oh.")


def test_an_overlong_reply_is_refused_by_name():
    with pytest.raises(ValueError, match="`text` is longer than 100,000"):
        build_batch("x" * 100_001)


def test_half_an_emoji_does_not_spoil_a_batch(receiver):
    deliver(build_batch("👩‍🍳 \ud83c"), receiver.url)
    assert receiver.replies == ["👩‍🍳 \ufffd"]


def test_the_environment_gives_the_webhook_and_its_token_goes_nowhere_else(receiver, monkeypatch):
    monkeypatch.setenv("INNER_VOICE_WEBHOOK", f" {receiver.url}\r\n")
    monkeypatch.setenv("INNER_VOICE_TOKEN", "t0ken")
    batch = build_batch("Hi.")
    assert deliver(batch) == {"status": "delivered", "batch": batch}
    deliver(batch, receiver.url + "/other")
    assert json.loads(receiver.posts[0].body) == batch
    assert [post.headers.get("authorization") for post in receiver.posts] == ["Bearer t0ken", None]


def test_failures_are_tried_again_under_the_same_id(receiver):
    receiver.script(None, 429)
    assert deliver(build_batch("Hi."), receiver.url)["status"] == "delivered"
    assert [post.id for post in receiver.posts] == [receiver.posts[0].id] * 3


@pytest.mark.parametrize("status", [307, 401, 422])
def test_a_refusal_or_redirect_is_final(receiver, status):
    receiver.script(status)
    receiver.headers = {"location": receiver.url}
    with pytest.raises(DeliveryFailed, match=f"http_{status}") as failure:
        deliver(build_batch("Hi."), receiver.url)
    assert [post.id for post in receiver.posts] == [failure.value.batch_id]


def test_a_silent_webhook_times_out(receiver, monkeypatch):
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 0.05)
    done = threading.Event()
    receiver.answer = lambda post: done.wait() and None
    with pytest.raises(DeliveryFailed, match="timeout"):
        deliver(build_batch("Hi."), receiver.url, attempts=1)
    done.set()


@pytest.mark.parametrize(
    "setting", [{"token": "a\r\nx-more: b"}, {"secret": "whsec_"}, {"secret": "whsec_a"}]
)
def test_a_malformed_setting_sends_nothing(receiver, setting):
    with pytest.raises(DeliveryFailed, match="bad_settings"):
        deliver(build_batch("Hi."), receiver.url, **setting)
    assert receiver.posts == []


def test_deliver_works_inside_a_running_event_loop(receiver):
    async def caller():
        return deliver(build_batch("Hi."), receiver.url)

    assert asyncio.run(caller())["status"] == "delivered"


def test_the_manuals_example_is_a_dry_run_that_imports_nothing_of_the_server():
    program = f"{EXAMPLE_USE}\nimport sys\nprint(*sys.modules)"
    status, *modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert status == "dry_run"
    assert {name.split(".")[1] for name in modules if name.startswith("proofbar.")} == {"voice", "refusal"}
    assert not {"sqlalchemy", "starlette", "fastapi"} & set(modules)


def test_the_manuals_receiver_checks_signatures_and_stores_a_batch_once(tmp_path):
    port = free_port()
    url, batch = f"http://127.0.0.1:{port}", build_batch("过来。", "手真凉。", "42")

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [sys.executable, "-c", EXAMPLE_RECEIVER, str(port)]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"WEBHOOK_SECRET": SECRET}) as process:
        try:
            eventually(listening)
            for _ in range(2):
                deliver(batch, url, secret=SECRET, batch_id="msg_1")
            with pytest.raises(DeliveryFailed, match="http_401"):
                deliver(batch, url, secret="whsec_" + "b3RoZXIh" * 4)
        finally:
            process.terminate()
    with contextlib.closing(sqlite3.connect(tmp_path / "chat.db")) as chat:
        stored = chat.execute("SELECT kind, text, reply_to FROM messages").fetchall()
    assert stored == [("inner_voice", "手真凉。", None), ("reply", "过来。", "42")]
