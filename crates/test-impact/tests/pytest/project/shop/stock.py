import abc
import collections

_shelves = {}
OPTIONS = {"sorted": True}


def count_shelves():
    return 4


def first_price():
    return 8


def weigh():
    return 3


def measure():
    return 2


def spare_part():
    return "bolt"


def fill(table):
    table["shelves"] = count_shelves()


def shelves():
    if not _shelves:
        fill(_shelves)
    return _shelves["shelves"]


class Weights(dict):
    def __missing__(self, name):
        self[name] = weigh()
        return self[name]


class Crate(list):
    volume = None

    def room(self):
        if self.volume is None:
            self.volume = measure()
        return self.volume


class Store:
    def __init__(self):
        self.layout = {}

    def shelves(self):
        if not self.layout:
            fill(self.layout)
        return self.layout["shelves"]


class Supplier(abc.ABC):  # noqa: B024
    def deliver(self):
        return "goods"


class Notes:
    def __init__(self):
        self.known = {}

    def remember(self, key, value):
        self.known[key] = value


def lead_time():
    return 14


def delay(article):
    if article not in CACHE.known:
        CACHE.remember(article, lead_time())
    return CACHE.known[article]


def listing():
    return []


PRICES = collections.defaultdict(first_price)
WEIGHTS = Weights()
CRATE = Crate()
STORE = Store()
CACHE = Notes()
