"""The `propcast` program, which is also `python -m propcast`."""

import gc

from propcast.cli import main


def run() -> None:
    """Imports make many objects and little garbage, so garbage is collected seldom, and not at exit."""
    gc.set_threshold(200_000)
    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
