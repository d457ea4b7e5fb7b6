"""All that can happen to an exploration. These shapes are stored, so they only ever gain optional fields."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter

from .brief import Brief, Criterion, Document
from .fields import Name, Number, Text
from .settings import Settings

# A plan, step or answer stands for its parent; a refinement does so only by scoring higher.
Role = Literal["approach", "plan", "refinement", "step", "answer"]
Mark = Literal["pinned", "pruned"]
Action = Literal["alternatives", "develop", "revise", "combine", "settle"]
Outcome = Literal["finished", "stopped", "out of budget", "error"]


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Started(_Event):
    type: Literal["started"] = "started"
    brief: Brief


# What a run does. A `basis` is the revision of the inputs that the model saw: an answer whose inputs
# have since changed is passed over, and counts again if that change is undone.


class RunStarted(_Event):
    type: Literal["run_started"] = "run_started"
    model: str
    small_model: bool = False
    afresh: bool = True  # starts from the current sliders and retries what failed


class RunEnded(_Event):
    type: Literal["run_ended"] = "run_ended"
    outcome: Outcome
    message: str = ""


class Called(_Event):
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


class Proposed(_Event):
    type: Literal["proposed"] = "proposed"
    name: str
    role: Role
    parents: tuple[str, ...] = ()
    origin: str = ""  # the expansion that asked for it
    request: int | None = None
    revises: str | None = None
    description: str = ""
    assumption: str = ""
    data: dict[str, JsonValue] = Field(default_factory=dict)  # read only by the kind


class Expanded(_Event):
    type: Literal["expanded"] = "expanded"
    origin: str
    merits: dict[str, float] | None = None  # by branch: one of the answers that a comparison adds up


class Written(_Event):
    type: Literal["written"] = "written"
    branch: str
    basis: int
    description: str = ""
    assumption: str = ""
    sections: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    outline: tuple[str, ...] = ()  # the order of the sections, which arrive in any order


class Screened(_Event):
    """Checked against its siblings and found to be different."""

    type: Literal["screened"] = "screened"
    branch: str


class Judged(_Event):
    type: Literal["judged"] = "judged"
    branch: str
    criterion: str
    basis: int
    value: float | None  # a quantity, for a measured criterion; None takes back a score shown early
    sample: int = 0
    checked: bool = False  # worked out by code, so exact


class Citation(_Event):
    source: str
    quote: str
    gives_value: bool = True  # false for a quantity that the model worked out from the quotation


class Explained(_Event):
    type: Literal["explained"] = "explained"
    branch: str
    criterion: str
    basis: int
    reason: str
    doubt: str = ""
    citation: Citation | None = None


class Rejected(_Event):
    """Code ruled the branch out, whatever the sliders say."""

    type: Literal["rejected"] = "rejected"
    branch: str
    why: str
    duplicate_of: str | None = None


class Recommended(_Event):
    type: Literal["recommended"] = "recommended"
    leader: str
    basis: int
    why: str
    assumption: str = ""


class Failed(_Event):
    type: Literal["failed"] = "failed"
    job: str
    branch: str | None
    message: str


# What the person does.


class SettingsChanged(_Event):
    type: Literal["settings_changed"] = "settings_changed"
    settings: Settings


class StopRequested(_Event):
    type: Literal["stop_requested"] = "stop_requested"


class Retried(_Event):
    type: Literal["retried"] = "retried"
    branch: str | None = None  # None retries everything


class Requested(_Event):
    type: Literal["requested"] = "requested"
    action: Action
    branches: tuple[str, ...] = ()
    instruction: Text = ""
    count: Annotated[int, Field(ge=1, le=30)] = 1


class OptionAdded(_Event):
    type: Literal["option_added"] = "option_added"
    name: Name
    description: Text = ""


class Edited(_Event):
    type: Literal["edited"] = "edited"
    branch: str
    name: Name
    description: Text
    assumption: Text = ""
    sections: dict[str, tuple[Text, ...]] = Field(default_factory=dict)


class Marked(_Event):
    type: Literal["marked"] = "marked"
    branch: str
    mark: Mark | None


class Overruled(_Event):
    type: Literal["overruled"] = "overruled"
    branch: str
    criterion: str
    value: Number
    is_quantity: bool = False
    note: Text = ""


class CriterionChanged(_Event):
    """No name adds the criterion; no criterion removes the name."""

    type: Literal["criterion_changed"] = "criterion_changed"
    name: str | None
    criterion: Criterion | None


class EvidenceAdded(_Event):
    type: Literal["evidence_added"] = "evidence_added"
    document: Document
    affects: dict[str, tuple[str, ...]]  # by branch, the criteria that it bears on; these are judged again


class WeightsSaved(_Event):
    """No weights deletes the named set."""

    type: Literal["weights_saved"] = "weights_saved"
    name: Name
    weights: dict[str, Annotated[Number, Field(ge=0)]] | None


class Retitled(_Event):
    type: Literal["retitled"] = "retitled"
    title: Name


class Decided(_Event):
    """The choice actually made, which need not be the leader."""

    type: Literal["decided"] = "decided"
    branch: str
    why: Text = ""


class Undone(_Event):
    type: Literal["undone"] = "undone"
    act: int


Event = Annotated[
    Started
    | RunStarted
    | RunEnded
    | Called
    | Proposed
    | Expanded
    | Written
    | Screened
    | Judged
    | Explained
    | Rejected
    | Recommended
    | Failed
    | SettingsChanged
    | StopRequested
    | Retried
    | Requested
    | OptionAdded
    | Edited
    | Marked
    | Overruled
    | CriterionChanged
    | EvidenceAdded
    | WeightsSaved
    | Retitled
    | Decided
    | Undone,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)


@dataclass(frozen=True, slots=True)
class Entry:
    """An event at its place in the log, counted from 1."""

    number: int
    at: datetime
    event: Event
