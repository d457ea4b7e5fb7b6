"""Marks the figures that a model made up, so that no page or report states one as fact."""

import re
from functools import lru_cache

MARK = "[unverified]"

_NUMBER = r"\d+(?:[.,]\d+)*"
_CURRENCY = r"(?:[$€£¥₹]|\b(?:Rs\.?|INR|USD|EUR|GBP))"
_UNIT = (
    r"(?:%|[€£₹$]|(?:percent|rupees?|paise|dollars?|cents?|euros?|pounds?|lakhs?|crores?|INR|USD|EUR|GBP"
    r"|[KMGT]B|ms|kWh?|[km]?W)\b)"
)
_RATE = r"(?:[ -][A-Za-z]+){0,2}(?: per | a |/)(?:second|minute|hour|day|week|month|year|user|s)\b"
_RANGE = rf"{_NUMBER}(?:\s?(?:-|–|to)\s?{_CURRENCY}?{_NUMBER})?"
_MAGNITUDE = r"(?:[kKM]\b| (?:million|billion|thousand|lakhs?|crores?)\b)?"
_FIGURE = re.compile(
    rf"(?:{_CURRENCY}\s?{_RANGE}{_MAGNITUDE}|(?<![\w.,]){_RANGE}{_MAGNITUDE}(?:\s?{_UNIT}|{_RATE})"
    rf"|\b(?:up to|limit of|limited to|cap of|capped at|maximum of) {_RANGE}{_MAGNITUDE}(?:\s?{_UNIT})?)"
    rf"(?P<marked> {re.escape(MARK)})?"
)
_PRICE_OR_SHARE = re.compile(rf"{_CURRENCY}|{_UNIT}")
_FIGURE_OR_COUNT = re.compile(rf"(?P<figure>{_FIGURE.pattern})|{_NUMBER} [a-z]{{2,}}s\b")


def flag_guesses(text: str, known: str) -> str:
    """Marks each price, share, rate or limit in the text whose numbers the known text does not hold."""
    # "30 minutes" does not vouch for "$30".
    without_counts = _FIGURE_OR_COUNT.sub(lambda found: found["figure"] or "", known)

    def flag(figure: re.Match[str]) -> str:
        given = numbers_in(without_counts if _PRICE_OR_SHARE.search(figure[0]) else known)
        return figure[0] if figure["marked"] or numbers_in(figure[0]) <= given else f"{figure[0]} {MARK}"

    return _FIGURE.sub(flag, text)


@lru_cache(maxsize=256)
def numbers_in(text: str) -> frozenset[str]:
    """Without separators or trailing zeros: 5,000.50 is 5000.5."""
    numbers = (number.replace(",", "") for number in re.findall(_NUMBER, text))
    return frozenset(number.rstrip("0").rstrip(".") if "." in number else number for number in numbers)
