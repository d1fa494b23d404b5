"""A phone on the same Wi-Fi: a browser in another network namespace. It needs root, iproute2 and zbarimg."""

import contextlib
import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.bar import ok
from tests.support.browser import Patron, chromium
from tests.support.provider import Provider
from tests.support.terminal import AtTerminal
from tests.support.tour import exchange

pytestmark = pytest.mark.browser

_CLONE_NEWNET = 0x40000000


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def obstacle():
    """Why this machine cannot run the test, if it cannot."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return "Network namespaces need root on Linux."
    if missing := [name for name in ("ip", "zbarimg", "chromium") if not shutil.which(name)]:
        return f"Not on PATH: {', '.join(missing)}."
    name = f"trial-{os.getpid()}"
    try:
        for words in (f"netns add {name}", f"netns exec {name} ip link add type veth"):
            tried = subprocess.run(["ip", *words.split()], capture_output=True, encoding="utf-8", check=False)
            if tried.returncode:
                return f"This machine cannot make network namespaces: {tried.stderr.strip()}"
    finally:
        subprocess.run(["ip", "netns", "delete", name], capture_output=True, check=False)
    return None


@contextlib.contextmanager
def namespace(name):
    ip(f"netns add {name}")
    try:
        ip(f"-n {name} link set lo up")
        yield name
    finally:
        ip(f"netns delete {name}")


@contextlib.contextmanager
def inside(name):
    """This thread, and all that it starts."""
    enter = ctypes.CDLL(None).setns
    with Path("/proc/thread-self/ns/net").open("rb") as before, Path("/run/netns", name).open("rb") as wanted:
        assert enter(wanted.fileno(), _CLONE_NEWNET) == 0
        try:
            yield
        finally:
            enter(before.fileno(), _CLONE_NEWNET)


@pytest.fixture
def wifi(tmp_path, monkeypatch):
    """The test runs on a computer that also has Docker's bridge, and its browser runs on a phone."""
    if reason := obstacle():
        (pytest.fail if os.environ.get("PROOF_TEST_IN_CI") else pytest.skip)(reason)
    with namespace(f"computer-{os.getpid()}") as computer, namespace(f"phone-{os.getpid()}") as phone:
        ip(f"-n {computer} link add docker0 type veth peer name veth1")
        ip(f"-n {computer} link add wlan0 type veth peer name wlan0 netns {phone}")
        for where, adapter, address in (
            (computer, "docker0", "172.17.0.1/16"),
            (computer, "wlan0", "192.168.1.20/24"),
            (phone, "wlan0", "192.168.1.31/24"),
        ):
            ip(f"-n {where} address add {address} dev {adapter}")
            ip(f"-n {where} link set {adapter} up")
        (browser := tmp_path / "chromium").write_text(
            f'#!/bin/sh\nexec ip netns exec {phone} chromium "$@"\n'
        )
        browser.chmod(0o755)
        monkeypatch.setenv("PROOF_TEST_CHROMIUM", str(browser))
        with inside(computer):
            yield


def scan(rows, file):
    """What a camera reads from the code on the screen."""
    pixels = [bytes(0 if dark else 255 for dark in row for _ in range(6)) for row in rows for _ in range(6)]
    file.write_bytes(b"P5 %d %d 255\n" % (len(pixels[0]), len(pixels)) + b"".join(pixels))
    read = subprocess.run(["zbarimg", "--quiet", "--raw", "--nodbus", file], capture_output=True, check=True)
    return read.stdout.decode().strip()


@pytest.mark.usefixtures("wifi")
def test_a_phone_follows_the_code_to_a_first_drink(home, tmp_path):
    with Provider() as provider, AtTerminal(home, "--lan", database_url=None) as server:
        server.sign_in_link()
        link = scan(server.qr_code(), tmp_path / "screen.pgm")
        assert link.startswith(f"http://192.168.1.20:{server.port}/signin#")
        assert f"docker0:  proofbar serve --lan 172.17.0.1 --port {server.port}" in server.screen

        with chromium() as browser, Patron(browser, server) as patron:
            patron.open(link)
            patron.field("Your companion’s name").fill("Mira")
            patron.field("I am an adult, and I know that this is play.").check()
            patron.press("Continue")
            patron.field("API address").fill(provider.url)
            patron.field("API key").fill(provider.key)
            patron.press("Continue")
            patron.field("Inner voice").check()
            patron.press("Continue")
            patron.press("Try it here first")
            patron.wait_for_model()
            patron.hand("negroni")
            exchange(patron, provider, 0)
            expect(patron.page.locator(".turn").last.locator(".said")).to_be_visible()
            assert patron.errors == []
            # The server's loopback is not the phone's.
            with pytest.raises(Exception, match="CONNECTION_REFUSED"):
                patron.page.goto(server.url)

        (agent,) = ok(server.owner.get("/api/agents"))["items"]
        assert ok(server.owner.get(f"/api/agents/{agent['id']}/state"))["lifetimeDrinks"] > 1
