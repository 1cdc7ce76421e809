import pytest
from shop.cart import greeting


@pytest.fixture(scope="session")
def welcome():
    return greeting().upper()
