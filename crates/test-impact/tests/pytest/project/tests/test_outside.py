import importlib
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shop import printer, rates

DATA = Path(__file__).parent / "data"


def test_child():
    printed = subprocess.check_output([sys.executable, "-m", "shop.printer"], text=True)
    assert printed == "SHOP\n"


def test_pool():
    with multiprocessing.Pool(1) as pool:
        assert pool.map(printer.double, [2]) == [4]


def test_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(printer.in_thread).result() == "woven"


def test_file():
    assert (DATA / "stock.txt").read_text() == "7\n"


def test_folder():
    assert len(list(DATA.iterdir())) == 1


def test_variable():
    assert rates.region() == "north"


def test_evaluated():
    assert eval("rates.MARGIN + 1") == 2


def test_plugin():
    module, name = "shop payments voucher".replace(" ", ".", 1).split()
    assert getattr(importlib.import_module(module), name.title())().cost() == 3
