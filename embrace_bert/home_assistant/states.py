"""A question's state, such as "open", as each domain reports it."""

_OPENING = ("cover", "valve", "binary_sensor", "lock")
# The domains that a state is most likely asked of, the likeliest first.
DOMAINS = {
    **dict.fromkeys(("open", "closed"), _OPENING),
    **dict.fromkeys(("opening", "closing"), ("cover", "valve")),
    **dict.fromkeys(("locked", "unlocked"), ("lock",)),
    **dict.fromkeys(("on", "off"), ("light", "switch", "fan")),
}
_SWITCH = {"open": "on", "closed": "off", "unlocked": "on", "locked": "off"}
_WAY = {"on": "open", "off": "closed"}
_OTHER_WORDS = {"cover": _WAY, "valve": _WAY, "lock": {"open": "unlocked", "closed": "locked"}}
# These are on in any of several states.
_RUNNING = {
    "media_player": ["on", "idle", "playing", "paused", "buffering"],
    "climate": ["heat", "cool", "heat_cool", "auto", "dry", "fan_only"],
    "vacuum": ["cleaning", "returning"],
    "lawn_mower": ["mowing", "returning"],
}


def reported(state: str, domain: str) -> list[str]:
    if state == "on" and domain in _RUNNING:
        return _RUNNING[domain]
    return [_OTHER_WORDS.get(domain, _SWITCH).get(state, state)]
