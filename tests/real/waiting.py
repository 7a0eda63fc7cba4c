"""Waiting for something that another process does."""

import time


def wait_for(what, find, seconds=60):
    """Returns the first true value of `find`."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {seconds} s for {what}")
        time.sleep(0.1)
    return found
