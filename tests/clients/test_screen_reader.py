"""The window as a screen reader gets it, through AT-SPI on a private bus."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["MINDLE_BIN"]).resolve()
PLAN = "# Limits\n\nIt allows 100 requests, as [the guide](guide.md) says.\n\n- [x] Measure\n- [ ] Tune\n"


class ScreenReader(unittest.TestCase):
    def test_structure_changes_and_a_caret(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        (folder / "plan.md").write_text(PLAN)
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "LANG": "C.UTF-8"}
        # Debian's bindings are for its own Python.
        listener = ["/usr/bin/python3", "-B", Path(__file__).with_name("listener.py"), PROGRAMS / "mindle"]
        # X resets when its last client leaves, as the bus's launcher does, and drops whoever is connecting just then.
        screen = ["xvfb-run", "--auto-servernum", "--server-args", "-screen 0 1280x1024x24 -noreset"]
        session = [*screen, "dbus-run-session", "--", *listener, folder / "plan.md"]

        with tempfile.TemporaryFile("w+") as log:
            subprocess.run(session, env=environment, stdout=log, stderr=log, timeout=120, check=False)
            log.seek(0)
            self.assertTrue((folder / "heard.json").exists(), log.read())

        heard = json.loads((folder / "heard.json").read_text())
        for wanted in [
            ["heading", "Limits"],
            ["link", "the guide"],
            ["check box", "Done: Measure"],
            ["content deletion", "Removed: 100"],
            ["content insertion", "Added: 60"],
        ]:
            self.assertIn(wanted, heard["nodes"])
        self.assertEqual(heard["items_of_lists"], [2])
        self.assertEqual(heard["text"].split("\n")[:2], ["Limits", "It allows 60 requests, as the guide says."])
        self.assertEqual((heard["selected"], heard["has_focus"]), ("mit", True))
