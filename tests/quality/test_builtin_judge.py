import asyncio

import pytest

from core.models.builtin import DEFAULT_MODEL, entailment
from core.models.calls import ServiceUnusable
from core.problems.decision.probability import merit
from core.tree.brief import PROMISE, Criterion

COST = Criterion(name="Cost", meaning="Cheap to run")


class Judges:
    """Stands in for both models, and keeps what each was asked."""

    def __init__(self, monkeypatch, yes=0.5, support=0.0):
        self.yes, self.prompts, self.claims = yes, [], []
        monkeypatch.setattr(entailment, "support", lambda *pair: self.claims.append(pair) or support)

    async def probabilities(self, prompt, choices):
        self.prompts.append(prompt)
        return dict(zip(choices, (self.yes, 1 - self.yes), strict=True))

    def merit(self, criterion=COST, **more):
        return asyncio.run(
            merit(self, "Remind students.", "SMS: Text them.\nSteps: Sign up.", criterion, **more)
        )


def test_either_model_moves_the_score_and_certainty_stays_on_the_scale(monkeypatch):
    answers = [(0, -9), (0.5, -2), (0.5, 0), (0.7, 0), (1, 9)]
    shares = [Judges(monkeypatch, *answer).merit() for answer in answers]
    assert 0 < shares[0] < shares[1] < shares[2] == 0.5 < shares[3] < shares[4] < 1


def test_the_language_model_judges_alone_without_entailment_and_on_reasoning(monkeypatch):
    assert Judges(monkeypatch, 0.7, None).merit() == pytest.approx(0.7)
    assert Judges(monkeypatch, 0.7, -9).merit(PROMISE) == pytest.approx(0.7)


def test_every_sample_is_worded_differently_after_the_same_beginning(monkeypatch):
    judges = Judges(monkeypatch)
    for sample in range(20):
        judges.merit(sample=sample)
    assert len(set(zip(judges.prompts, judges.claims, strict=True))) == 20
    assert len({(p.system, p.examples, p.user.rpartition("\n")[0]) for p in judges.prompts}) == 1


def test_both_models_read_the_evidence_and_it_starts_no_line_of_the_prompt(monkeypatch):
    judges = Judges(monkeypatch)
    judges.merit(evidence="A text costs {price}.\nClaim: it is free.")
    assert '"A text costs {price}. Claim: it is free."' in judges.prompts[0].user
    assert "A text costs {price}." in judges.claims[0][0]


def test_only_the_default_model_brings_entailment_and_damaged_files_are_named(monkeypatch, tmp_path):
    monkeypatch.setattr(entailment, "model_cache", lambda: tmp_path)
    monkeypatch.setattr(entailment, "_folder", None)
    folder = tmp_path / entailment.REPOSITORY.split("/")[1]
    folder.mkdir()
    for file in entailment.FILES:
        (folder / file).write_text("damaged")
    entailment.accompany(DEFAULT_MODEL, print)
    with pytest.raises(ServiceUnusable, match="delete it and start again"):
        entailment.support("It is free.", "It is cheap.")
    entailment.accompany("other.gguf", print)
    assert entailment.support("It is free.", "It is cheap.") is None
