"""Reading a `Service.label` that a log has kept."""

import re

from .presets import PRESETS

_PUBLIC_SERVICES = {preset.name for preset in PRESETS}
_SERVICE = re.compile(r" at (?P<name>[^ ,]+)(?=(, as a \w+ model)?$)")


def model_name(label: str) -> str:
    """Keeps "at OpenAI", and drops "at gpu7.internal:8000"."""
    return _SERVICE.sub("", label) if host_in(label) else label


def host_in(label: str) -> str:
    """Empty for a public service or the built-in model."""
    service = _SERVICE.search(label)
    return service["name"] if service and service["name"] not in _PUBLIC_SERVICES else ""
