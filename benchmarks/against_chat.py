"""One chat message against a Branchwise run with default settings, judged blind in both orders.

python -m benchmarks.against_chat RECORDS.json OUT_FOLDER --chat URL --judge URL [--only 0:10]

The configured model runs Branchwise, taking the title that framing drafts from the problem.
The other two addresses must serve the same model, which they let answer apart. Every answer and verdict is
saved in the folder.
"""

import argparse
import asyncio
import json
import re
from pathlib import Path
from typing import Literal

from openai import AsyncOpenAI
from pydantic import BaseModel

from benchmarks.records import brief_of, evidence_of, read_records
from core.models.calls import Prompt
from core.models.connect import Unmetered, open_model
from core.models.services import Service, current_service
from core.problems.decision.framing import Notes, draft_brief
from core.reports.export import export
from core.reports.recognition import SIGNATURE
from core.search.runner import run
from core.store.library import Library

JUDGE = (
    "Someone had to make the decision below, and got two write-ups. Say which serves them better, on "
    "correctness, on use of the facts that they gave, and on usefulness to the person deciding. Do not "
    "reward length or formatting."
)
AGAINST_LENGTH = " What a reader must wade through counts against a write-up."


class Verdict(BaseModel):
    correctness: str
    use_of_facts: str
    usefulness: str
    better: Literal["A", "B"]


def question(record: dict) -> str:
    criteria = "\n".join(
        f"- {c['name']} (weight {c['weight']:g}): {c['meaning']}" for c in record["criteria"]
    )
    return (
        f"{record['problem']}\n\nOur criteria:\n{criteria}\n\nOur notes on the options so far:\n\n"
        f"{evidence_of(record)}\n\nHelp us decide. What should we choose, and why?"
    )


async def chat_answer(record: dict, service: Service) -> str:
    async with AsyncOpenAI(base_url=service.base_url, api_key=service.key or "none", timeout=3600) as client:
        messages = [{"role": "user", "content": question(record)}]
        return (
            (await client.chat.completions.create(model=service.model, messages=messages))
            .choices[0]
            .message.content
        )


async def our_answer(record: dict, library: Library) -> str:
    criteria = tuple(criterion["name"] for criterion in record["criteria"])
    draft = await draft_brief(Notes(record["problem"], criteria=criteria), current_service(), lambda *_: None)
    brief = brief_of(record, title=draft.brief.title)
    exploration = library.create(brief)
    ended = await run(exploration, current_service())
    tree = exploration.tree
    print(
        f"{record['id']}: {ended.outcome}, {tree.usage}, {len(tree.failures)} failures, as {exploration.id}",
        flush=True,
    )
    as_rendered = re.sub(r"\\([^\w\s])", r"\1", export(exploration, ".md").decode())
    # The front matter dates an old decision today, and the credits would tell the judge whose it is.
    body = as_rendered.partition("\n---\n")[2].partition(SIGNATURE)[0]
    return body.replace(f"Judged by: {current_service().model}.", "").strip()


async def compare(record: dict, library: Library, chat: Service, judge: Service, rule: str) -> int:
    """In how many of the two orders the judge preferred the report."""
    folder = library.folder
    theirs, ours = await asyncio.gather(chat_answer(record, chat), our_answer(record, library))
    (folder / f"{record['id']}.chat.md").write_text(theirs, encoding="utf-8")
    (folder / f"{record['id']}.report.md").write_text(ours, encoding="utf-8")
    async with open_model(judge) as model:
        tasks = [
            f"<question>\n{question(record)}\n</question>\n\n<A>\n{first}\n</A>\n\n<B>\n{second}\n</B>"
            for first, second in ((ours, theirs), (theirs, ours))
        ]
        verdicts = await asyncio.gather(
            *(model.ask(Prompt(rule, task, max_tokens=2000), Verdict, Unmetered()) for task in tasks)
        )
    saved = {"report as A": verdicts[0].model_dump(), "report as B": verdicts[1].model_dump()}
    (folder / f"{record['id']}.verdicts.json").write_text(json.dumps(saved, indent=1), encoding="utf-8")
    wins = (verdicts[0].better == "A") + (verdicts[1].better == "B")
    words = f"{len(ours.split()):,} words against {len(theirs.split()):,}"
    print(f"{record['id']}: the report won {wins} of 2 orders, with {words}", flush=True)
    return wins


async def main(given: argparse.Namespace) -> None:
    given.folder.mkdir(parents=True, exist_ok=True)
    library, model = Library(given.folder), current_service().model
    chat, judge = Service(given.chat, model), Service(given.judge, model)
    records = read_records(given.records, given.only)
    rule = JUDGE + AGAINST_LENGTH * given.against_length
    wins = await asyncio.gather(*(compare(record, library, chat, judge, rule) for record in records))
    print(f"Won in both orders: {wins.count(2)}. Split: {wins.count(1)}. Lost in both: {wins.count(0)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("records", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chat", required=True, help="the address that answers the one message")
    parser.add_argument("--judge", required=True, help="the address that judges")
    parser.add_argument("--only", default="0:10", help="a slice of the records")
    parser.add_argument("--against-length", action="store_true", help="tell the judge to penalise length")
    asyncio.run(main(parser.parse_args()))
