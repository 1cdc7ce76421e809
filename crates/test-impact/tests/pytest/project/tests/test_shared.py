import pytest
from shop import payments, rates


@pytest.mark.parametrize("turn", [1, 2])
def test_rate(turn):
    assert rates.rate() == 10


@pytest.mark.parametrize("turn", [1, 2])
def test_zones(turn):
    assert rates.zones()["near"] == 1


@pytest.mark.parametrize("turn", [1, 2])
def test_label(turn):
    assert rates.CATALOGUE.first_label() == "new"


@pytest.mark.parametrize("turn", [1, 2])
def test_worth(turn):
    assert rates.CATALOGUE.worth == 6


def test_size():
    assert rates.CATALOGUE.size == 2


def test_width():
    assert rates.WIDTH == 10


def test_fee():
    assert rates.FEES["post"]() == 4


def test_pay():
    assert payments.pay("card") == "paid"


@pytest.mark.parametrize("turn", [1, 2])
def test_late(turn):
    from shop import late

    assert late.answer() == 42
