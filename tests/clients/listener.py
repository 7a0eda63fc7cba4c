"""Starts Mindle on a file, changes that, selects with the keys, and writes what AT-SPI then says beside the file."""

import json
import subprocess
import sys
import time
from pathlib import Path

ENABLE = "call --session --dest org.a11y.Bus --object-path /org/a11y/bus --method org.freedesktop.DBus.Properties.Set"
for setting in ["IsEnabled", "ScreenReaderEnabled"]:
    subprocess.run(["gdbus", *ENABLE.split(), "org.a11y.Status", setting, "<true>"], check=True)

import pyatspi
from gi.repository import GLib


def below(node):
    for child in node:
        if child is not None:
            yield child
            yield from below(child)


def until(look):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        while GLib.MainContext.default().iteration(False):
            pass
        if found := look():
            return found
        time.sleep(0.05)
    raise TimeoutError([(node.getRoleName(), node.name) for node in below(pyatspi.Registry.getDesktop(0))])


def named(name):
    return [node for node in below(pyatspi.Registry.getDesktop(0)) if node.name == name]


program, plan = sys.argv[1], Path(sys.argv[2])
with subprocess.Popen(["openbox"]) as manager, subprocess.Popen([program, "--wait", plan]) as app:
    try:
        until(lambda: named("Limits"))
        plan.write_text(plan.read_text().replace("100", "60"))
        until(lambda: named("Added: 60"))
        [page] = named("Document")
        subprocess.run(["xdotool", "search", "--sync", "--name", "plan.md", "windowactivate", "--sync"], check=True)
        subprocess.run(["xdotool", "key", "F7", "Right", "Right", *["shift+Right"] * 3], check=True)
        text = page.queryText()
        until(lambda: text.caretOffset == 5)
        heard = {
            "nodes": [[node.getRoleName(), node.name] for node in below(page.parent)],
            "items_of_lists": [node.childCount for node in below(page) if node.getRoleName() == "list"],
            "text": text.getText(0, -1),
            "selected": text.getText(*text.getSelection(0)),
            "has_focus": page.getState().contains(pyatspi.STATE_FOCUSED),
        }
        plan.with_name("heard.json").write_text(json.dumps(heard))
    finally:
        app.kill()
        manager.kill()
