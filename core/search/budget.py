"""Limits on one run's calls and tokens, which hold however many requests are in flight."""

import asyncio

from ..tree.errors import BranchwiseError


class BudgetSpent(BranchwiseError):
    pass


class Budget:
    def __init__(self, max_calls: int, max_tokens: int) -> None:
        self._max_calls, self._max_tokens = max_calls, max_tokens
        self._calls = self._tokens = self._reserved = 0
        self._settled = asyncio.Event()

    async def reserve(self, tokens: int) -> None:
        """Admits one request that may use up to this many tokens."""
        while self._tokens + self._reserved + tokens > self._max_tokens:
            if not self._reserved:
                raise BudgetSpent(f"The run reached its limit of {self._max_tokens:,} tokens.")
            # Requests in flight usually take less than they reserved.
            self._settled.clear()
            await self._settled.wait()
        self.require_a_call()
        self._calls += 1
        self._reserved += tokens

    def require_a_call(self) -> None:
        if self._calls >= self._max_calls:
            raise BudgetSpent(f"The run reached its limit of {self._max_calls:,} calls.")

    def settle(self, reserved: int, used: int) -> None:
        self._reserved -= reserved
        self._tokens += used
        self._settled.set()
