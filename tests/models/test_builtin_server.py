"""These run SmolLM2-135M-Instruct for real; the first run downloads 270 MB."""

import json
import math
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai
import pytest

from core.models import builtin
from core.models.builtin.source import model_file
from core.models.calls import ServiceUnusable

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


def start(source=SMALLEST):
    return builtin.start(source, lambda *_: None)


def ask(endpoint, text, key=None, **options):
    with openai.OpenAI(base_url=endpoint.base_url, api_key=key or endpoint.key, max_retries=0) as client:
        messages = [{"role": "user", "content": text}]
        reply = client.chat.completions.create(
            model=endpoint.model, messages=messages, temperature=0, **options
        )
    return reply.choices[0]


def test_the_converted_model_answers_within_a_schema():
    schema = {
        "type": "object",
        "properties": {"capital": {"enum": ["Rome", "Paris", "Oslo"]}},
        "required": ["capital"],
        "additionalProperties": False,
    }
    wanted = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    choice = ask(start(), "What is the capital of France?", response_format=wanted, max_tokens=40)
    assert json.loads(choice.message.content) == {"capital": "Paris"}


def test_it_gives_the_probabilities_of_the_next_token():
    choice = ask(start(), "Is ice cold? Answer yes or no.", max_tokens=1, logprobs=True, top_logprobs=5)
    chances = {each.token: math.exp(each.logprob) for each in choice.logprobs.content[0].top_logprobs}
    assert len(chances) == 5
    assert 0 < chances["Yes"] < sum(chances.values()) <= 1


def test_a_wrong_key_is_refused():
    with pytest.raises(openai.AuthenticationError):
        ask(start(), "Hello", key="wrong", max_tokens=1)


def test_a_prompt_too_long_is_refused_and_not_cut():
    with pytest.raises(openai.BadRequestError, match="context size"):
        ask(start(), "word " * 4200, max_tokens=1)


def test_it_serves_no_web_page_and_allows_no_other_origin():
    endpoint = start()
    assert endpoint.base_url.startswith("http://127.0.0.1:")
    headers = {"Authorization": f"Bearer {endpoint.key}", "Origin": "http://localhost:1"}
    with urllib.request.urlopen(
        urllib.request.Request(f"{endpoint.base_url}/models", headers=headers)
    ) as got:
        assert not got.headers.get("Access-Control-Allow-Origin")
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(urllib.request.Request(endpoint.base_url.removesuffix("v1"), headers=headers))


def test_one_server_is_shared_until_the_model_changes(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        (first,) = set(pool.map(start, [SMALLEST] * 3))
    copy = tmp_path / "copy.gguf"
    copy.write_bytes(model_file(SMALLEST, lambda *_: None).read_bytes())
    assert ask(start(str(copy)), "Hello", max_tokens=2).message.content
    with pytest.raises((openai.APIConnectionError, openai.AuthenticationError)):
        ask(first, "Hello", max_tokens=1)


def test_a_damaged_file_is_named(tmp_path):
    damaged = tmp_path / "damaged.gguf"
    with model_file(SMALLEST, lambda *_: None).open("rb") as whole:
        damaged.write_bytes(whole.read(5_000_000))
    with pytest.raises(ServiceUnusable, match=r"damaged\.gguf could not be loaded"):
        start(str(damaged))


INTERRUPTED_WHILE_WRITING = f"""
import signal, sys, openai
from core.models import builtin
signal.signal(signal.SIGINT, signal.default_int_handler)
endpoint = builtin.start({SMALLEST!r}, lambda *_: None)
reply = openai.OpenAI(base_url=endpoint.base_url, api_key=endpoint.key).chat.completions.create(
    model="", messages=[dict(role="user", content="Count.")], stream=True, extra_body=dict(ignore_eos=True)
)
try:
    next(reply)
    print("writing", flush=True)
    list(reply)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_once_ready_it_runs_offline_and_silently_and_ends_on_ctrl_c():
    start()
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED_WHILE_WRITING],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "HF_HUB_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            assert process.stdout.readline() == b"writing\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30) == (b"", b"")
        finally:
            process.kill()
    assert process.returncode == 130
