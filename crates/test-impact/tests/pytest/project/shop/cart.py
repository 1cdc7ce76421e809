"""A cart."""

from shop.rates import VAT

LIMIT = 3


class Cart:
    currency = "EUR"

    def __init__(self):
        self.prices = []

    def add(self, price, count=1):
        """Puts an article in."""
        self.prices += [price] * count
        return self

    def total(self):
        # Prices are net.
        return sum(self.prices) * (100 + VAT) // 100

    def is_full(self):
        if len(self.prices) > 100:
            raise OverflowError
        return len(self.prices) >= LIMIT


class Visitor:
    def visit(self, kind):
        return getattr(self, f"visit_{kind}", lambda: "other")()

    def visit_book(self):
        return "book"


class Shouter(Visitor):
    pass


def greeting():
    """Greets."""
    return "hello"
