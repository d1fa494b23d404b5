"""`--lan`: the address at which a phone on the same network finds this machine."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from proofbar.refusal import Refusal
from proofbar.service.addresses import clean_url

# Likeliest first. The last is used by some campuses and by VPNs such as Tailscale.
_HOME_NETWORKS = [
    IPv4Network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10")
]
# Adapters of containers, virtual machines, VPNs and mobile data, as each system names them.
_OUT_OF_REACH = re.compile(
    r"^(docker|podman|br-|bridge|veth|virbr|lx[cd]br|vmnet|vboxnet|u?tun|tap|wg|zt|ppp|rmnet|ccmni)"
    r"|virtual|vpn|wintun|wireguard|tunnel|tailscale|zerotier|bluetooth",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    ip: str
    adapter: str


def addresses(wanted: str = "") -> list[Address]:
    """This machine's, with the wanted one first, or else the likeliest."""
    found = _found()
    if wanted:
        ip = _ip_in(wanted)
        # Android may hide its adapters, and then the user's word is all there is.
        if found and ip not in (each.ip for each in found):
            known = ", ".join(each.ip for each in found)
            raise Refusal(
                "invalid",
                f"{ip} is not an address of this machine. It has: {known}",
                f"{ip} 不是这台电脑的地址。它的地址有：{known}",
            )
        return sorted(found, key=lambda each: each.ip != ip) or [Address(ip, "")]
    if not found:
        raise Refusal(
            "not_found",
            "This machine is on no home network. Connect it to the phone's Wi-Fi, "
            "or reach it over the internet with: proofbar serve --share",
            "这台电脑没有连在局域网上。请让它和手机连同一个 Wi-Fi，或者改走公网：proofbar serve --share",
        )
    return found


def _found() -> list[Address]:
    try:
        adapters = list(ifaddr.get_adapters())
    except OSError:
        return []
    ranked = [
        (bool(_OUT_OF_REACH.search(adapter.nice_name)), network, Address(each.ip, adapter.nice_name))
        for adapter in adapters
        for each in adapter.ips
        if isinstance(each.ip, str) and (network := _network_of(each.ip)) is not None
    ]
    return [address for *_, address in sorted(ranked, key=lambda entry: entry[:2])]


def _network_of(ip: str) -> int | None:
    return next((rank for rank, network in enumerate(_HOME_NETWORKS) if IPv4Address(ip) in network), None)


def _ip_in(typed: str) -> str:
    try:
        ip = clean_url(typed.replace("。", ".")).hostname or ""
        if _network_of(ip) is not None:
            return ip
    except (Refusal, ValueError):
        pass
    raise Refusal(
        "invalid",
        f"“{typed}” is not an address on a home network, such as 192.168.1.20.",
        f"“{typed}”不是局域网地址。它应该像 192.168.1.20 这样。",
    )
