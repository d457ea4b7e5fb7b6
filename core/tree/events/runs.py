"""What a run does.

A `basis` is the revision of the inputs that the model saw: an answer whose inputs have since changed is
passed over, and counts again if that change is undone. A `request` is the person's act that the event is
owed to: undoing that act takes the event back.
"""

from typing import Literal

from pydantic import Field, JsonValue

from ..brief import Anchors
from ..fields import Name, Text
from ..settings import Settings
from .base import Shape

# An approach is an option. A variant stands for its option only by scoring higher; a step or an answer
# always stands for its parent.
Role = Literal["approach", "variant", "step", "answer"]
Outcome = Literal["finished", "stopped", "out of budget", "error"]


class RunStarted(Shape):
    type: Literal["run_started"] = "run_started"
    model: str
    profile: Literal["capable", "small", "assistant"] = "capable"
    judges: tuple[str, ...] = ()  # other models that judge in its place
    short_context: bool = False  # one of its models holds little text
    afresh: bool = True  # starts from the current sliders and retries what failed
    only_for: int | None = None  # does just the work that this entry, and later ones, made due


class RunEnded(Shape):
    type: Literal["run_ended"] = "run_ended"
    outcome: Outcome
    message: str = ""


class Called(Shape):
    type: Literal["called"] = "called"
    label: str
    branch: str | None
    seconds: float
    input_tokens: int
    output_tokens: int
    cost: float | None = None
    error: str | None = None
    prompt: str = ""
    reply: str = ""
    others: tuple[str, ...] = ()  # further branches that it was about


class Proposed(Shape):
    type: Literal["proposed"] = "proposed"
    name: str
    role: Role
    parents: tuple[str, ...] = ()
    origin: str = ""  # the expansion that asked for it
    request: int | None = None
    basis: int = 0  # the revision of the parent that a variant was written from
    changes: tuple[str, ...] = ()  # the criteria on which a variant has a score of its own
    revises: str | None = None
    description: str = ""
    assumption: str = ""
    data: dict[str, JsonValue] = Field(default_factory=dict)  # read only by the kind


class Expanded(Shape):
    """A call for new branches has been answered."""

    type: Literal["expanded"] = "expanded"
    origin: str
    request: int | None = None


class Compared(Shape):
    """How a model shares its belief among several things: branches, or what a sentence of evidence is."""

    type: Literal["compared"] = "compared"
    key: str
    merits: dict[str, float]


class LeftUnread(Shape):
    """A sentence of evidence that a small model took for a planted order, and so was not shown."""

    type: Literal["left_unread"] = "left_unread"
    source: str
    sentence: str


class Looked(Shape):
    """A judge that looks at a score more than once has taken this look."""

    type: Literal["looked"] = "looked"
    branch: str
    criterion: str
    basis: int
    look: int


class BatchAbandoned(Shape):
    """The branch's scores could not be had in one call, so they are asked for one at a time."""

    type: Literal["batch_abandoned"] = "batch_abandoned"
    branch: str


class Settled(Shape):
    type: Literal["settled"] = "settled"
    request: int


class ChoiceMade(Shape):
    """Some of the candidates that code listed were picked."""

    type: Literal["choice_made"] = "choice_made"
    failure: str = ""  # why code's own order stood in for the model's


class Written(Shape):
    type: Literal["written"] = "written"
    branch: str
    basis: int
    description: str = ""
    assumption: str = ""


class Planned(Shape):
    """Some sections of a finalist's plan. Those written from the same text and scores make one plan."""

    type: Literal["planned"] = "planned"
    branch: str
    basis: int
    sections: dict[str, tuple[str, ...]]
    outline: tuple[str, ...] = ()  # the order of the sections, which arrive in any order
    scores: dict[str, float] | None = None  # those that it was written from, if any
    request: int | None = None


class Screened(Shape):
    """Checked against its siblings and found to be different."""

    type: Literal["screened"] = "screened"
    branch: str


class Anchored(Shape):
    """What some scores look like on a criterion, written before any option is scored on it."""

    type: Literal["anchored"] = "anchored"
    criterion: str
    basis: int
    anchors: Anchors


class Considered(Shape):
    """An option that the proposer thought of and did not put forward."""

    type: Literal["considered"] = "considered"
    name: Name
    description: Text = ""
    why_not: Text = ""
    request: int | None = None


class Judged(Shape):
    type: Literal["judged"] = "judged"
    branch: str
    criterion: str
    basis: int
    value: float | None  # a quantity, for a measured criterion; None takes back a score shown early
    low: float | None = None  # with `high`, the range that it may lie in
    high: float | None = None
    unknown: bool = False
    sample: int = 0
    checked: bool = False  # worked out by code, so exact
    judge: str = ""  # the model; a run fills this in
    round: int = 0  # a later round revises the score
    why: str = ""  # what led to the revision
    request: int | None = None


class Citation(Shape):
    source: str
    quote: str
    gives_value: bool = True  # false for a quantity that the model worked out from the quotation


class Explained(Shape):
    type: Literal["explained"] = "explained"
    branch: str
    criterion: str
    basis: int
    reason: str
    doubt: str = ""
    citation: Citation | None = None
    value: float | None = (
        None  # that of the one judgement that it argues for; None for the score as it stands
    )
    round: int = 0
    request: int | None = None


class Fact(Shape):
    """Words of a document that a criterion's judges are shown, though no search would find them."""

    criterion: str
    text: Text
    options: tuple[str, ...] | None = None  # None if it names no option, and so holds for later ones too


class EvidenceWeighed(Shape):
    """Which scores a document that was added or removed bears on. These are judged again."""

    type: Literal["evidence_weighed"] = "evidence_weighed"
    request: int
    affects: dict[str, tuple[str, ...]]  # criteria, by branch
    facts: tuple[Fact, ...] = ()
    failed: bool = False  # the model could not say, so these are all that a model judged


class Rejected(Shape):
    """The branch is out, whatever the sliders say."""

    type: Literal["rejected"] = "rejected"
    branch: str
    why: str
    duplicate_of: str | None = None
    withdrawn: bool = False  # the model took back its own suggestion, which the person may restore


class Challenged(Shape):
    """An attack on the leader. Any score that it revises has its own `Judged`."""

    type: Literal["challenged"] = "challenged"
    leader: str
    basis: int
    failure: str  # how the choice would have failed a year on
    to_verify: tuple[str, ...] = ()
    quick_answer: str = ""  # to the whole problem, from a call that saw no score
    request: int | None = None


class Seen(Shape):
    """One branch as the writer of an argument saw it."""

    basis: int
    scores: dict[str, str]  # as shown, so with any range
    position: str  # against the leader
    total: float | None = None  # only if the argument states it


class Recommended(Shape):
    type: Literal["recommended"] = "recommended"
    leader: str
    basis: int
    why: str
    assumption: str = ""
    scores: dict[str, float] | None = None  # the leader's, as the writer saw them
    matrix: dict[str, Seen] | None = None  # by branch, all that it saw
    settings: Settings | None = None  # only if it states a chance or a share of the weight
    reasons: tuple[str, ...] = ()  # for the leader, after `why`
    rivals: dict[str, str] = Field(default_factory=dict)  # by option, why not
    facts: dict[str, dict[str, str]] = Field(default_factory=dict)  # by branch and criterion, in a few words
    beyond: str = ""  # in older arguments, on all the options that the person did not list
    other_idea: str = ""  # one of those options that is worth knowing of
    against: str = ""  # the strongest case against the leader
    fallback: str = ""
    reopen: tuple[str, ...] = ()  # what would reopen the decision
    to_verify: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # the gist of the plan
    context: str = ""  # the gist of the problem
    is_draft: bool = False  # the rest is still being written
    request: int | None = None


class Failed(Shape):
    type: Literal["failed"] = "failed"
    job: str
    branch: str | None
    message: str
    criterion: str | None = None
    request: int | None = None


class Retired(Shape):
    """Keeps an event of an older format that no longer has any effect."""

    type: Literal["retired"] = "retired"
    was: dict[str, JsonValue]


RunEvent = (
    RunStarted
    | RunEnded
    | Called
    | Proposed
    | Expanded
    | Compared
    | LeftUnread
    | Looked
    | BatchAbandoned
    | Settled
    | ChoiceMade
    | Written
    | Planned
    | Screened
    | Anchored
    | Considered
    | Judged
    | Explained
    | EvidenceWeighed
    | Rejected
    | Challenged
    | Recommended
    | Failed
    | Retired
)
