import inspect
from pathlib import Path

import pytest
from shop import measures, stock, units

twice = pytest.mark.parametrize("turn", [1, 2])


@twice
def test_shelves(turn):
    assert stock.shelves() == 4


@twice
def test_store(turn):
    assert stock.STORE.shelves() == 4


@twice
def test_price(turn):
    assert stock.PRICES["pen"] == 8


@twice
def test_weight(turn):
    assert stock.WEIGHTS["pen"] == 3


@twice
def test_room(turn):
    assert stock.CRATE.room() == 2


@twice
def test_tardy(turn):
    from shop import tardy

    assert tardy.answer() == 7


@twice
def test_source(turn):
    assert "#" not in inspect.getsource(units)


@twice
def test_delay(turn):
    assert stock.delay("pen") == 14


def test_supplier():
    assert stock.Supplier()


def test_listing():
    assert stock.listing() == []


def test_options():
    assert stock.OPTIONS["sorted"]


@pytest.mark.parametrize("name", ["dozen"])
def test_measure(name):
    assert getattr(measures, name.upper()) == 12


@pytest.mark.parametrize("name", ["closed"])
def test_absent(name):
    assert not Path(__file__).with_name(f"{name}.flag").exists()
