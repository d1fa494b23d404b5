"""`proofbar serve --lan`: which address it chooses. test_phone.py follows its QR code."""

import ifaddr
import pytest

from proofbar.cli.serving.lan import addresses
from proofbar.refusal import Refusal
from tests.support.bar import Venue

WINDOWS = {
    "Software Loopback Interface 1": "127.0.0.1",
    "Meta Tunnel": "198.18.0.1",
    "Hyper-V Virtual Ethernet Adapter": "172.20.0.1",
    "VMware Virtual Ethernet Adapter for VMnet8": "192.168.80.1",
    "Realtek PCIe GbE Family Controller": "169.254.3.4",
    "Intel(R) Wi-Fi 6 AX201 160MHz": "10.0.0.23",
}
MAC = {"lo0": "127.0.0.1", "utun4": "100.101.2.3", "bridge100": "192.168.64.1", "en0": "172.20.10.2"}
LINUX = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.1.1.5", "wlan0": "192.168.1.20"}


@pytest.fixture
def machine(monkeypatch):
    def give(named):
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(("fe80::1", 0, 0), 64, name), ifaddr.IP(ip, 24, name)])
            for name, ip in named.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    return give


@pytest.mark.parametrize(
    ("named", "wanted"),
    [
        (WINDOWS, ["10.0.0.23", "192.168.80.1", "172.20.0.1"]),
        (MAC, ["172.20.10.2", "192.168.64.1", "100.101.2.3"]),
        (LINUX, ["192.168.1.20", "10.1.1.5", "172.17.0.1"]),
    ],
)
def test_the_home_network_comes_before_virtual_adapters(machine, named, wanted):
    machine(named)
    assert [each.ip for each in addresses()] == wanted


@pytest.mark.parametrize("typed", ["10.1.1.5", "１０。１。１。５", "http://10.1.1.5:8791/", " 10.1.1.5 "])
def test_an_address_is_taken_as_typed(machine, typed):
    machine(LINUX)
    assert addresses(typed)[0].ip == "10.1.1.5"


def test_a_wrong_address_or_no_network_says_what_to_do(machine):
    machine(LINUX)
    for typed, advice in {
        "192.168.1.21": "It has: 192.168.1.20",
        "127.0.0.1": "such as",
        "wifi": "such as",
    }.items():
        with pytest.raises(Refusal, match=advice):
            addresses(typed)
    machine({"lo": "127.0.0.1", "eth0": "203.0.113.7"})
    with pytest.raises(Refusal, match="serve --share"):
        addresses()


@pytest.mark.parametrize("options", ["--lan --share", "--lan --host ::", "--share --public-url a.example"])
def test_two_ways_to_set_the_address_are_refused(home, options):
    done = Venue(home, database_url=None).cli("serve", *options.split())
    assert (done.exit_code, "only one" in done.output) == (2, True)
