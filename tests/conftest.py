import pytest


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test sees the library, the model service or the key of whoever runs it."""
    monkeypatch.setenv("BRANCHWISE_HOME", str(tmp_path / "home"))
    for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "BRANCHWISE_MODEL"):
        monkeypatch.delenv(variable, raising=False)
