"""What a run will take, before it starts."""

from ..problems.registry import kind_of
from ..tree.brief import Brief


def expected_calls(brief: Brief, small_model: bool) -> int:
    """If exactly `keep` branches survive at each depth and no call is retried."""
    return kind_of(brief, small_model).expected_calls(brief)
