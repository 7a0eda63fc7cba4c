"""The packages, made from the programs in MINDLE_BIN, and the licences in them."""

import os
import plistlib
import struct
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

from license_expression import get_spdx_licensing

PACKAGING = Path(__file__).resolve().parents[2] / "packaging"
sys.path.insert(0, str(PACKAGING))
import licences

# The packages are checked here too, since not every machine has cargo-deny.
ALLOWED = tomllib.loads((PACKAGING.parent / "deny.toml").read_text())["licenses"]["allow"]


def is_allowed(expression):
    spdx = get_spdx_licensing()
    parsed = spdx.parse(expression.replace("/", " OR "))
    if parsed is None:
        return False
    verdicts = {symbol: spdx.TRUE if str(symbol) in ALLOWED else spdx.FALSE for symbol in parsed.symbols}
    return parsed.subs(verdicts, simplify=True) == spdx.TRUE


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Licences(unittest.TestCase):
    def test_every_linked_crate_may_be_passed_on(self):
        crates = licences.crates()
        self.assertLessEqual({"egui", "hayro", "muda"}, {crate.name for crate in crates})
        refused = {expression for expression in {crate.licence for crate in crates} if not is_allowed(expression)}
        self.assertEqual([(crate.name, crate.licence) for crate in crates if crate.licence in refused], [])

    def test_the_check_reads_and_and_or(self):
        expressions = ["GPL-2.0-only OR MIT", "MIT/Apache-2.0", "GPL-3.0-only", "MIT AND GPL-2.0-only", ""]
        self.assertEqual([is_allowed(it) for it in expressions], [True, True, False, False, False])


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.out = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        kinds = ["app", "deb", "tar"] if sys.platform == "linux" else ["app"]
        run(
            sys.executable,
            "-B",
            PACKAGING / "package.py",
            "--programs",
            os.environ["MINDLE_BIN"],
            "--out",
            cls.out,
            *kinds,
        )

    def assert_has_programs_and_licences(self, programs, documents):
        for name in ["mindle", "mindle-mcp"]:
            self.assertTrue(run(programs / name, "--version").startswith(f"{name} "))
        notices = (documents / "THIRD-PARTY-LICENSES.txt").read_text()
        for words in [
            "SourceSerif4-OFL.txt",
            "SIL OPEN FONT LICENSE",
            "Lucide",
            "pulldown-cmark",
            "KaTeX",
            "Mozilla Public",
        ]:
            self.assertTrue(words in notices, words)
        self.assertTrue((documents / "LICENSE-APACHE").is_file() and (documents / "docs/notes.md").is_file())

    def test_the_bundle_has_what_its_plist_names(self):
        contents = self.out / "Mindle.app/Contents"
        self.assert_has_programs_and_licences(contents / "MacOS", contents / "Resources")
        plist = plistlib.loads((contents / "Info.plist").read_bytes())
        version = run(contents / "MacOS" / plist["CFBundleExecutable"], "--version")
        self.assertEqual(version, f"mindle {plist['CFBundleShortVersionString']}\n")
        types = {it for kind in plist["CFBundleDocumentTypes"] for it in kind["LSItemContentTypes"]}
        self.assertLessEqual({"com.adobe.pdf", plist["UTImportedTypeDeclarations"][0]["UTTypeIdentifier"]}, types)

        self.assertEqual(plist["CFBundleURLTypes"][0]["CFBundleURLSchemes"], ["mindle"])

        icon, widths = (contents / "Resources" / plist["CFBundleIconFile"]).read_bytes(), {}
        self.assertEqual(struct.unpack_from(">4sI", icon), (b"icns", len(icon)))
        rest = icon[8:]
        while rest:
            kind, length, widths[kind] = struct.unpack_from(">4sI16xI", rest)
            rest = rest[length:]
        self.assertEqual([widths[b"ic07"], widths[b"ic10"]], [128, 1024])

    @unittest.skipUnless(sys.platform == "linux", "they are made on Linux")
    def test_the_deb_and_the_tarball_hold_the_same_desktop_files(self):
        [deb], [tarball] = self.out.glob("*.deb"), self.out.glob("*.tar.gz")
        run("dpkg-deb", "--extract", deb, self.out / "deb")
        run("tar", "--extract", "--file", tarball, "--directory", self.out)
        self.assertEqual(run("dpkg-deb", "--field", deb, "Package"), "mindle\n")
        for prefix in [self.out / "deb/usr", self.out / tarball.name.removesuffix(".tar.gz")]:
            share = prefix / "share"
            self.assert_has_programs_and_licences(prefix / "bin", share / "doc/mindle")
            run("desktop-file-validate", share / "applications/mindle.desktop")
            self.assertIn("annotate", run("zcat", share / "man/man1/mindle.1.gz"))
            self.assertIn(
                "_mindle", run("bash", "-c", '. "$0"; complete -p mindle', share / "bash-completion/completions/mindle")
            )
            self.assertTrue((share / "icons/hicolor/scalable/apps/mindle.svg").is_file())
            self.assertIn("*.md", (share / "mime/packages/mindle.xml").read_text())
