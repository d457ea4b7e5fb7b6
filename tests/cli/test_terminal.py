import pytest

from core.cli.terminal import complain, note


@pytest.mark.parametrize("say", [complain, note])
@pytest.mark.parametrize("control", ["\x1b", "\x9b", "\u202e", "\u2066"])
def test_a_message_cannot_repaint_or_reverse_the_terminal(capsys, say, control):
    say(f"a{control}[2Jb")
    assert "a [2Jb" in capsys.readouterr().err
