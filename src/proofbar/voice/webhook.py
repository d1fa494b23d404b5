"""One signed POST to a webhook, and what to make of its answer."""

import json
import os
import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

from proofbar.voice.batch import Batch

TIMEOUT_SECONDS = 20.0
LONGEST_PAUSE_SECONDS = 300.0
LONGEST_RETRY_AFTER_SECONDS = 3600.0
_TRY_AGAIN = (408, 425, 429)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Receiver:
    url: str
    token: str | None = field(default=None, repr=False)
    secret: str | None = field(default=None, repr=False)
    """A Standard Webhooks signing secret, `whsec_…`."""


@dataclass(frozen=True)
class Outcome:
    verdict: Literal["delivered", "retry", "refused"]
    problem: str | None = None
    """`http_503`, `timeout`, `unreachable`, `certificate` or `bad_settings`. Never the receiver's words."""
    retry_after: float = 0.0


def default_receiver() -> Receiver | None:
    url, token, secret = (
        os.environ.get(f"INNER_VOICE_{name}", "").strip() or None for name in ("WEBHOOK", "TOKEN", "SECRET")
    )
    return Receiver(url, token, secret) if url else None


def new_batch_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


def body_of(batch: Batch) -> str:
    return json.dumps(batch, ensure_ascii=False)


def pause_after(outcome: Outcome, failures: int) -> float:
    """Seconds to wait. It starts short because someone is waiting for a chat message."""
    return max(outcome.retry_after, min(0.1 * 1.5 ** min(failures - 1, 30), LONGEST_PAUSE_SECONDS))


async def post(receiver: Receiver, batch_id: str, body: str) -> Outcome:
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)) as session,
            session.post(
                receiver.url,
                data=body.encode(),
                headers=_headers(receiver, batch_id, body),
                proxy=_proxy_for(receiver.url),
                allow_redirects=False,
            ) as answer,
        ):
            return _judge(answer.status, answer.headers.get("retry-after", ""))
    except TimeoutError:
        return Outcome("retry", "timeout")
    except aiohttp.ClientSSLError:
        return Outcome("retry", "certificate")
    except (ValueError, EmptyWebhookSecretError, aiohttp.NonHttpUrlClientError):
        return Outcome("refused", "bad_settings")
    except (aiohttp.ClientError, OSError):
        return Outcome("retry", "unreachable")


def _headers(receiver: Receiver, batch_id: str, body: str) -> dict[str, str]:
    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "user-agent": "Proofbar",
        "webhook-id": batch_id,
        "webhook-timestamp": str(int(now.timestamp())),
    }
    if receiver.token:
        headers["authorization"] = f"Bearer {receiver.token}"
    if receiver.secret:
        headers["webhook-signature"] = Webhook(receiver.secret).sign(batch_id, now, body)
    return headers


def _proxy_for(url: str) -> str | None:
    # aiohttp's own trust_env would also send credentials from ~/.netrc.
    parts = urlsplit(url)
    direct = parts.hostname in _THIS_MACHINE or proxy_bypass(parts.hostname or "")
    return None if direct else getproxies().get(parts.scheme)


def _judge(status: int, retry_after: str) -> Outcome:
    if 200 <= status < 300:
        return Outcome("delivered")
    if status < 500 and status not in _TRY_AGAIN:
        return Outcome("refused", f"http_{status}")
    asked = float(retry_after) if retry_after.isdecimal() else 0.0
    return Outcome("retry", f"http_{status}", min(asked, LONGEST_RETRY_AFTER_SECONDS))
