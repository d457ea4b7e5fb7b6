import pytest

from core.importers.weeks import EXAMPLE, parse_week, read_week, week_to_toml
from core.tree.errors import InputError

TEXT = EXAMPLE.read_text("utf-8")


def parsed(old, new):
    assert old in TEXT
    return parse_week("week.toml", TEXT.replace(old, new).encode())


def test_a_saved_week_reads_back_the_same():
    week = read_week(EXAMPLE)
    assert parse_week("saved", week_to_toml(week).encode()) == week


@pytest.mark.parametrize("off", ['["WED"]', '[" wed "]', '"Wed"'])
def test_a_night_off_matches_however_it_is_typed(off):
    assert parsed('["Wed"]', off).people[0].is_off("Wed")


def test_nights_may_be_dates():
    week = parse_week("w", b'nights = [2027-01-04]\n[[people]]\nname = "A"\noff = ["2027-01-04"]')
    assert week.people[0].is_off(week.nights[0])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["Wed"]', '["Wednesday"]', '"Asha", off: unknown night "Wednesday"; use Mon, Tue'),
        ('"Ben"', '"asha "', 'people: duplicate name "asha"'),
        ('"Tue"', '"mon"', 'nights: duplicate name "mon"'),
        ("per_night = 2", "per_night = 0", "per_night: must be at least 1"),
        ("rest_nights", "rest_night", 'did you mean "rest_nights"'),
        ('"Femi"', '"Femi"\nmax_nights = 2', "max_nights: move it above the first"),
        ('"Sun"', ", ".join(f'"{n}"' for n in range(26)), "nights: has 32 entries; the limit is 31"),
        ('"Femi"', '""', "row 6, name: must not be empty"),
    ],
)
def test_bad_input_names_its_cause(old, new, cause):
    with pytest.raises(InputError, match=f"^week.toml: .*{cause}"):
        parsed(old, new)
