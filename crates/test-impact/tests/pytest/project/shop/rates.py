import functools
import os

VAT = 20
MARGIN = 1
FEES = {"post": lambda: 4}


def base_rate():
    return 5


def zone_table():
    return {"near": 1}


def longest_name():
    return 9


def slow_sum():
    return 6


def prepare_labels():
    return ["new"]


WIDTH = longest_name() + 1
_zones = None


@functools.lru_cache(maxsize=8)
def rate():
    return base_rate() * 2


def zones():
    global _zones
    if _zones is None:
        _zones = zone_table()
    return _zones


class Catalogue:
    def __init__(self):
        self.size = 2
        self.is_ready = False

    def load(self):
        self.labels = prepare_labels()
        self.is_ready = True

    def first_label(self):
        if not self.is_ready:
            self.load()
        return self.labels[0]

    @functools.cached_property
    def worth(self):
        return slow_sum()


CATALOGUE = Catalogue()


def region():
    return os.environ.get("SHOP_REGION", "north")
