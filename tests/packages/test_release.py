"""Signing and notarising, with Apple's tools replaced by scripts that record how they were called."""

import hashlib
import os
import plistlib
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

PACKAGING = Path(__file__).resolve().parents[2] / "packaging"
sys.path.insert(0, str(PACKAGING))
import release

SECRETS = {"MINDLE_SIGNING_IDENTITY": "Us", "APPLE_ID": "id", "APPLE_TEAM_ID": "team", "APPLE_APP_PASSWORD": "hush"}
TOOLS = {
    "codesign": "",
    "ditto": 'ls "$4" > "$5"',
    "xcrun": 'if [ "$1" = stapler ]; then touch "$3/ticket"; else echo "{\\"status\\": \\"$VERDICT\\"}"; fi',
}


class Release(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.bundle, self.out = self.folder / "Mindle.app", self.folder / "out"
        (self.bundle / "Contents").mkdir(parents=True)
        (self.bundle / "Contents/Info.plist").write_bytes(plistlib.dumps({"CFBundleShortVersionString": "1.2.3"}))
        for name, body in TOOLS.items():
            (self.folder / name).write_text(f'#!/bin/sh\necho {name} "$@" >> {self.folder}/calls\n{body}\n')
            (self.folder / name).chmod(0o755)
        self.path = {"PATH": f"{self.folder}:/usr/bin:/bin"}

    def calls(self):
        return (self.folder / "calls").read_text().splitlines()

    def release(self, **variables):
        command = [
            sys.executable,
            "-B",
            PACKAGING / "release.py",
            self.bundle,
            "--repository",
            "a/b",
            "--out",
            self.out,
        ]
        return subprocess.run(command, env=self.path | variables, capture_output=True, text=True, check=False)

    def test_an_identity_brings_the_hardened_runtime_and_none_signs_ad_hoc(self):
        with mock.patch.dict(os.environ, self.path):
            release.sign(self.bundle, "Us")
            release.sign(self.bundle, "")
        inner = f"{self.bundle}/Contents/MacOS/mindle-mcp"
        options = ["--sign Us --options runtime --timestamp", "--sign -"]
        expected = [f"codesign --force {how} {what}" for how in options for what in [inner, self.bundle]]
        self.assertEqual(self.calls(), expected)

    def test_the_cask_names_the_archive_that_has_the_ticket(self):
        self.assertEqual(self.release(VERDICT="Accepted", **SECRETS).returncode, 0)
        archive, cask = (self.out / "Mindle-1.2.3.zip").read_bytes(), (self.out / "mindle.rb").read_text()
        self.assertIn(b"ticket", archive)
        for words in [hashlib.sha256(archive).hexdigest(), "github.com/a/b/releases", '/mindle"', '/mindle-mcp"']:
            self.assertIn(words, cask)

    def test_without_secrets_apple_is_not_asked(self):
        self.assertEqual(self.release().returncode, 0)
        self.assertEqual([call.split()[0] for call in self.calls()], ["ditto"])

    def test_a_refusal_or_a_missing_secret_makes_no_cask(self):
        refused, partial = self.release(VERDICT="Invalid", **SECRETS), self.release(APPLE_ID="id")
        self.assertIn("Invalid", refused.stderr)
        self.assertNotIn("hush", refused.stderr)
        self.assertIn("APPLE_TEAM_ID", partial.stderr)
        self.assertFalse((self.out / "mindle.rb").exists())
