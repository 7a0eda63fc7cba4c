"""Signs Mindle.app, and makes a release of it: the archive, notarised if that can be, and its Homebrew cask."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path

NOTARY = {"--apple-id": "APPLE_ID", "--team-id": "APPLE_TEAM_ID", "--password": "APPLE_APP_PASSWORD"}
CASK = """\
cask "mindle" do
  version "{version}"
  sha256 "{checksum}"

  url "https://github.com/{repository}/releases/download/v#{{version}}/Mindle-#{{version}}.zip"
  name "Mindle"
  desc "Markdown reader where you mark a passage and a coding agent answers"
  homepage "https://github.com/{repository}"

  depends_on macos: ">= :big_sur"

  app "Mindle.app"
  binary "#{{appdir}}/Mindle.app/Contents/MacOS/mindle"
  binary "#{{appdir}}/Mindle.app/Contents/MacOS/mindle-mcp"

  zap trash: [
    "~/Library/Application Support/Mindle",
    "~/Library/Caches/local.fnp.mindle",
  ]
end
"""


def sign(bundle: Path, identity: str | None) -> None:
    """Ad hoc without an identity. The inner program comes first, since the bundle's signature covers it."""
    options = ["--sign", identity, "--options", "runtime", "--timestamp"] if identity else ["--sign", "-"]
    for signed in [bundle / "Contents/MacOS/mindle-mcp", bundle]:
        subprocess.run(["codesign", "--force", *options, str(signed)], check=True)


def pack(bundle: Path, archive: Path) -> None:
    archive.unlink(missing_ok=True)
    subprocess.run(["ditto", "-c", "-k", "--keepParent", bundle, archive], check=True)


def notarise(bundle: Path, archive: Path) -> None:
    credentials = [word for option, name in NOTARY.items() for word in (option, os.environ[name])]
    command = ["xcrun", "notarytool", "submit", str(archive), "--wait", "--output-format", "json", *credentials]
    # Not checked, since that error would print the password. It also exits with 0 when the app is refused.
    answer = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True)
    if answer.returncode != 0 or json.loads(answer.stdout).get("status") != "Accepted":
        sys.exit(f"Apple did not notarise the app: {answer.stdout.strip()} See `xcrun notarytool log`.")
    subprocess.run(["xcrun", "stapler", "staple", bundle], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--repository", required=True, help="owner/name on GitHub")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", arguments.repository):
        parser.error("the repository must be owner/name")
    needed = ["MINDLE_SIGNING_IDENTITY", *NOTARY.values()]
    missing = [name for name in needed if not os.environ.get(name)]
    if missing and missing != needed:
        parser.error(f"to notarise, also set {', '.join(missing)}")

    version = plistlib.loads((arguments.bundle / "Contents/Info.plist").read_bytes())["CFBundleShortVersionString"]
    arguments.out.mkdir(parents=True, exist_ok=True)
    archive = arguments.out / f"Mindle-{version}.zip"
    pack(arguments.bundle, archive)
    if not missing:
        notarise(arguments.bundle, archive)
        # Again, with the ticket in it.
        pack(arguments.bundle, archive)
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    cask = CASK.format(version=version, checksum=checksum, repository=arguments.repository)
    (arguments.out / "mindle.rb").write_text(cask)


if __name__ == "__main__":
    main()
