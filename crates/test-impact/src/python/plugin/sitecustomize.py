"""Python runs this at start-up, so the processes that tests start are watched too."""

import os
import sys


def watch_as_child() -> None:
    if "SBST_PARENT" in os.environ:
        from _sbst import children

        children.join()


def run_the_one_that_this_hides() -> None:
    here = os.path.dirname(__file__)
    place = sys.path.index(here)
    own = sys.modules.pop(__name__)
    del sys.path[place]
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own
    finally:
        sys.path.insert(place, here)


run_the_one_that_this_hides()
watch_as_child()
