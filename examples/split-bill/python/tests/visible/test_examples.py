import pytest
from solution import split_bill


@pytest.mark.parametrize(
    ("cents", "shares", "parts"),
    [(90, [1, 2], [30, 60]), (100, [1, 1, 1], [34, 33, 33]), (0, [3, 4], [0, 0])],
    ids=["even", "tie", "nothing"],
)
def test_examples(cents, shares, parts):
    assert split_bill(cents, shares) == parts
