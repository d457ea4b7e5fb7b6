"""Prints a Markdown table a row at a time."""


def heading(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def against(milliseconds, target):
    """A miss is in bold."""
    shown = f"{milliseconds:,.0f} ms"
    return f"{shown if milliseconds <= target else f'**{shown}**'} ({target:,})"
