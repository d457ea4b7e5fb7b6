import io
import zipfile

import pytest
from pypdf import PdfReader

from core.models.faults import Cause, Fault, explain
from core.models.labels import model_name
from core.models.profiles import SMALL
from core.models.services import Service
from core.reports.export import export
from core.store.library import library
from core.tree import events as e
from harness.trees import worked_example

WRITER = Service("http://gpu7.internal:8123/v1", "writer")
JUDGES = Service("http://10.1.2.3:11434/v1", "first"), Service("https://acme-ml.openai.azure.com", "second")


def text_of(extension, data):
    if extension == ".pdf":
        return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    if extension == ".xlsx":
        return zipfile.ZipFile(io.BytesIO(data)).read("xl/sharedStrings.xml").decode()
    return data.decode()


@pytest.mark.parametrize("form", [".md", ".md full", ".html", ".pdf", ".xlsx"])
def test_a_report_names_its_models_but_no_host_or_port(form):
    log = worked_example()
    log.add(e.RunStarted(model=WRITER.label, judges=tuple(judge.label for judge in JUDGES)))
    for score, judge in zip((2, 5), JUDGES, strict=True):
        log.add(e.Judged(branch="b1", criterion="Cost", basis=0, value=score, judge=judge.label, round=1))
    log.add(e.OptionAdded(name="Calls"))
    for service in (WRITER, *JUDGES):
        for cause in (Cause.UNREACHABLE, Cause.PASSING):
            message = explain(Fault(cause, "no certificate for gpu7.internal"), service)
            log.add(e.Failed(job=message, branch="b5", message=message))
    log.add(e.RunEnded(outcome="error", message=explain(Fault(Cause.KEY, ""), WRITER)))
    extension, _, full = form.partition(" ")
    text = " ".join(
        text_of(extension, export(library().add(log.entries), extension, full=bool(full))).split()
    )
    assert "second at Azure OpenAI" in text
    assert "Could not connect to the model service" in text
    assert [part for part in ("gpu7", ":8123", "10.1.2.3", ":11434", "acme-ml") if part in text] == []


def test_a_model_keeps_the_name_of_a_public_service_and_how_it_was_asked():
    assert model_name(Service("https://api.openai.com/v1", "gpt").label) == "gpt at OpenAI"
    assert model_name(Service("http://[::1]:9/v1", "tiny", profile=SMALL).label) == "tiny, as a small model"
