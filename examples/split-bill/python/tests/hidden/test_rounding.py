from solution import split_bill


def test_the_greatest_loss_comes_first():
    assert split_bill(10, [1, 2, 4]) == [1, 3, 6]


def test_large_amounts_stay_exact():
    assert split_bill(10**17 - 1, [1, 2]) == [33333333333333333, 66666666666666666]
