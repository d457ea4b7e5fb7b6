"""A chat completion, gathered from a stream of chunks or from one body."""

from dataclasses import dataclass, field
from typing import Any

CONTEXT_SIZES = tuple(2**power for power in range(11, 19))


@dataclass
class Completion:
    text: str = ""
    thinking: str = ""
    refusal: str = ""
    finish_reason: str = ""
    first_token: list[tuple[str, float]] = field(default_factory=list)
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int = 0
    from_ollama: bool = False

    def add(self, chunk: dict[str, Any]) -> None:
        """Take in what has the expected form; servers fill the rest with nulls and inventions."""
        self.from_ollama |= chunk.get("system_fingerprint") == "fp_ollama"
        self._add_usage(chunk.get("usage"))
        match chunk.get("choices"):
            case [dict() as choice, *_]:
                self._add_message(choice.get("delta") or choice.get("message"))
                self._add_logprobs(choice.get("logprobs"))
                self.finish_reason = _text(choice.get("finish_reason")) or self.finish_reason

    def shows_cut_prompt(self, characters_sent: int) -> bool:
        """Ollama drops what does not fit and says nothing; only its count of tokens tells."""
        read = self.input_tokens or 0
        filled_context = self.from_ollama and any(abs(read - size) <= 2 for size in CONTEXT_SIZES)
        return filled_context or 1024 <= read < characters_sent / 8

    def _add_message(self, message: Any) -> None:
        if isinstance(message, dict):
            self.text += _text(message.get("content"))
            self.thinking += _text(message.get("reasoning_content") or message.get("reasoning"))
            self.refusal += _text(message.get("refusal"))

    def _add_usage(self, usage: Any) -> None:
        match usage:
            case {"prompt_tokens": int(read), "completion_tokens": int(written)} if read > 0 <= written:
                total = usage.get("total_tokens")
                # Gemini bills thinking as output but counts it only in the total.
                self.output_tokens = max(written, total - read if isinstance(total, int) else 0)
                self.input_tokens = read
        match usage:
            case {"prompt_tokens_details": {"cached_tokens": int(cached)}}:
                self.cached_tokens = max(0, min(cached, self.input_tokens or 0))

    def _add_logprobs(self, logprobs: Any) -> None:
        match logprobs:
            case {"content": [{"top_logprobs": list(entries)}, *_]} if not self.first_token:
                for entry in entries:
                    match entry:
                        case {"token": str(token), "logprob": int() | float() as logprob}:
                            self.first_token.append((token, logprob))


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""
