"""Where the table listens. Finding this machine's addresses asks the system alone, and sends nothing."""

import errno
import os
import socket
from ipaddress import IPv4Address

import ifaddr

from powderburn.core.errors import BadInput

LOOPBACK = "127.0.0.1"
USUAL_PORT = 1876
_PORTS_TRIED = 20
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "virtualbox", "hyper-v", "tun", "utun", "wg")


def addresses() -> dict[str, str]:
    """Each IPv4 address that a phone might reach, with its network's name. The likeliest comes first."""
    found = {
        IPv4Address(each.ip): adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    }
    usable = [address for address in found if not address.is_loopback and not address.is_link_local]
    usable.sort(key=lambda address: (found[address].lower().startswith(_VIRTUAL), not address.is_private))
    return {str(address): found[address] for address in usable}


def host_names() -> list[str]:
    name = socket.gethostname()
    return [name, f"{name.partition('.')[0]}.local"]


def interface(lan: bool) -> str:
    return "0.0.0.0" if lan else LOOPBACK


def listen(port: int | None, lan: bool) -> socket.socket:
    """With no `port`, the usual one or the next that is free, so that links outlast a restart where they can."""
    ports = range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]
    for each in ports:
        # Without the protocol named, asyncio leaves Nagle's algorithm on, which holds each page back by 40 ms.
        listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        try:
            if os.name == "posix":  # On Windows this option would share a port that is taken.
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind((interface(lan), each))
            listener.listen(128)
        except OSError as error:
            listener.close()
            if error.errno != errno.EADDRINUSE:
                raise BadInput(f"--port: {each} cannot be used ({error.strerror}). Give another.") from None
        else:
            return listener
    raise BadInput(f"--port: {ports[0]} is taken, perhaps by a table that is still open. Close that, or give another.")
