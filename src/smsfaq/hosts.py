"""Which hosts may be given a secret over plain HTTP."""

import ipaddress


def is_local(host: str) -> bool:
    """Tell whether a name or address is on this machine or a private network."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".internal", ".localhost"))
