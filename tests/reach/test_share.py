"""`proofbar serve --share`, against stand-ins for the tunnel programs."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
import segno

from proofbar.cli.serving import keeper, tunnel
from proofbar.refusal import Refusal
from tests.support.bar import Venue, http_client, ok, refusal
from tests.support.fronts.tunnels import Tunnels
from tests.support.people import evidence, report
from tests.support.receiver import eventually
from tests.support.terminal import AtTerminal

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="elsewhere a real tunnel program may be found"
)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Puts stand-ins on the PATH of this process."""
    made = []

    def install(*names, **script):
        made.append(Tunnels(tmp_path, *names, **script).__enter__())
        for name, value in made[0].env.items():
            monkeypatch.setenv(name, value)
        return made[0]

    yield install
    made[0].__exit__()


def failure(home, *options):
    done = Venue(home, database_url=None).cli("serve", "--share", *options)
    assert (done.exit_code, home.exists()) == (1, False), done.output
    return done.output


@pytest.mark.slow
def test_a_funnel_is_checked_shown_as_a_code_and_never_counts_as_this_machine(installed, home, bar):
    tunnels = installed("tailscale", "cloudflared")
    with AtTerminal(home, "--share") as server:
        link = server.sign_in_link()
        assert link.startswith(f"{tunnels.url}/signin#")
        assert server.qr_code() == [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=2)]
        assert all(
            words in server.screen for words in ("Anyone on the internet", "stays the same", "cannot read")
        )
        assert server.owner_key not in (tunnels.folder / "environment.json").read_text()

        # Straight at the tunnel's listener, with nothing to show that a proxy was involved.
        agent, sent = server.add_agent(person="me"), evidence(report(bar.clock()))
        with http_client(tunnels.target, agent.key) as through:
            assert ok(through.get("/api/tools"))
            assert refusal(through.post("/api/person/evidence", json=sent)) == (403, "forbidden")
        ok(agent.http.post("/api/person/evidence", json=sent))
        assert "will not do" not in server.cli("connect", "claude-ai", "--agent", agent.id).output
    assert (server.exit_code(), tunnels.is_running()) == (0, False)
    assert tunnels.calls == [
        ["tailscale", "status", "--json"],
        ["tailscale", "serve", "status", "--json"],
        ["tailscale", "funnel", "--https=443", tunnels.target],
    ]


@pytest.mark.slow
def test_a_quick_tunnel_says_what_it_costs_and_the_server_stops_with_it(installed, home):
    tunnels = installed("cloudflared", "tailscale")
    with AtTerminal(home, "--share", " CloudFlared") as server:
        assert server.sign_in_link().startswith(tunnels.url)
        assert all(words in server.screen for words in ("changes at every start", "Cloudflare can read"))
        os.kill(tunnels.pid, signal.SIGKILL)
        assert server.exit_code() == 1
        assert f"cloudflared stopped, so {tunnels.url} no longer works" in server.screen


@pytest.mark.slow
@pytest.mark.parametrize("how", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_the_tunnel_ends_however_the_server_does(installed, home, how):
    tunnels = installed("tailscale", stubborn=True)
    with AtTerminal(home, "--share") as server:
        server.sign_in_link()
        assert tunnels.is_running()
        server.process.send_signal(getattr(signal, how))
        eventually(lambda: not tunnels.is_running())
        assert "Traceback" not in server.screen and "no longer works" not in server.screen


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_the_tunnel_ends_when_its_keeper_is_stopped_along_with_the_server(installed, how):
    tunnels = installed("tailscale", stubborn=how == "kill")
    command = [sys.executable, "-I", keeper.__file__, "tailscale", "funnel", "--https=443", "nowhere"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as kept:
        next(line for line in kept.stdout if b"proxy" in line)
        getattr(kept, how)()
        kept.wait()
        eventually(lambda: not tunnels.is_running())


def test_with_neither_program_it_says_how_to_get_one(installed, home):
    installed()
    said = failure(home)
    assert "tailscale.com/download" in said and "winget install" in said
    assert "takes tailscale or cloudflared" in failure(home, "ngrok")


def test_a_tailscale_that_is_not_signed_in_is_not_quietly_swapped_for_cloudflare(installed, home):
    tunnels = installed("tailscale", "cloudflared", state="NeedsLogin")
    said = failure(home)
    assert "not signed in" in said and "proofbar serve --share cloudflared" in said
    assert tunnels.calls == [["tailscale", "status", "--json"]]


def test_a_tunnel_that_fails_is_quoted_and_the_address_in_its_error_is_not_taken(installed, home):
    complaint = 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": timeout'
    installed("cloudflared", says=complaint, fails=True)
    said = failure(home)
    assert "stopped before it gave an address" in said and complaint in said


def test_a_tunnel_that_gives_no_address_is_ended(installed, home, monkeypatch):
    tunnels = installed("cloudflared", silent=True)
    monkeypatch.setattr(tunnel, "ADDRESS_SECONDS", 1.5)
    assert "gave no address in time" in failure(home)
    assert not (tunnels.folder / "pid").exists() or not tunnels.is_running()


def test_a_busy_port_starts_no_tunnel(installed, home):
    tunnels = installed("tailscale")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "is in use" in failure(home, "--port", str(busy.getsockname()[1]))
    assert not (tunnels.folder / "calls").exists()


def test_tailscales_request_for_consent_is_passed_on(installed, capsys):
    page = "https://login.tailscale.com/f/funnel?node=n123"
    installed("tailscale", says=f"Funnel is not enabled on your tailnet.\nTo enable, visit:\n\n\t{page}\n")
    with tunnel.opened("", "http://127.0.0.1:1"):
        assert page in capsys.readouterr().out


def test_ports_that_the_users_tailscale_serves_are_left_alone(installed):
    served = {"TCP": {"443": {"HTTPS": True}}, "Foreground": {"a1": {"TCP": {"8443": {"HTTPS": True}}}}}
    tunnels = installed("tailscale", served=served)
    with tunnel.opened("", "http://127.0.0.1:1") as opened:
        assert opened.url == f"{tunnels.url}:10000"
    served["TCP"]["10000"] = {}
    (tunnels.folder / "script.json").write_text(json.dumps({"host": tunnels.host, "served": served}))
    with pytest.raises(Refusal, match="all three ports"), tunnel.opened("", "http://127.0.0.1:1"):
        pass


def test_an_address_that_leads_nowhere_or_to_another_server_fails_the_check(installed, bar, monkeypatch):
    tunnels = installed("tailscale")
    monkeypatch.setattr(tunnel, "CHECK_SECONDS", 0)
    with tunnel.opened("", bar.url) as opened:
        assert opened.check() is None
        monkeypatch.setattr(tunnel, "PROCESS_ID", "another")
        assert opened.check() == "another server answers"
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            (tunnels.folder / "target").write_text(f"http://127.0.0.1:{deaf.getsockname()[1]}")
            assert opened.check() == "HTTP 502"
