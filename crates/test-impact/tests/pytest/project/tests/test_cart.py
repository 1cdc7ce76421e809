import inspect

import pytest
from shop import cart
from shop.cart import Cart, Shouter


def test_total() -> None:
    assert Cart().add(10).total() == 12


def test_full():
    assert Cart().add(1, 3).is_full()


def test_empty():
    assert Cart()


def test_visit():
    assert Shouter().visit("pen") == "other"


def test_doc():
    assert inspect.getdoc(cart.greeting) == "Greets."


def test_welcome_first(welcome):
    assert welcome


def test_welcome_second(welcome):
    assert welcome == "HELLO"


@pytest.mark.skip(reason="later")
def test_skipped():
    pytest.fail("not yet")
