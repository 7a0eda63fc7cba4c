"""Puts programs that are built already into Mindle.app, a .deb or a tarball."""

from __future__ import annotations

import argparse
import gzip
import os
import platform
import plistlib
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from licences import PROJECT, third_party
from release import sign

HERE = Path(__file__).resolve().parent
ICONS = PROJECT / "assets" / "icon"
# In an .icns file, the types that hold a PNG of each size.
ICON_TYPES = {64: b"ic12", 128: b"ic07", 256: b"ic08", 512: b"ic09", 1024: b"ic10"}
COMPLETIONS = {
    "bash": "bash-completion/completions/mindle",
    "zsh": "zsh/vendor-completions/_mindle",
    "fish": "fish/vendor_completions.d/mindle.fish",
}
CONTROL = """\
Package: mindle
Version: {version}
Architecture: {architecture}
Maintainer: The Mindle project
Installed-Size: {kilobytes}
Section: text
Priority: optional
Depends: libc6 (>= {libc}), libgcc-s1, libegl1, libfontconfig1, libgl1, libx11-xcb1, libxcursor1, libxi6, libxkbcommon-x11-0
Recommends: curl, fonts-noto-color-emoji, openssh-client, xdg-desktop-portal | zenity
Description: Markdown reader where you mark a passage and a coding agent answers
 Notes live in a sidecar beside the file. Agents read and answer them over MCP.
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    return entry


class Packager:
    def __init__(self, programs: Path, scratch: Path, out: Path) -> None:
        self.programs, self.scratch, self.out = programs, scratch, out
        self.version = output(programs / "mindle", "--version").split()[1]
        output(programs / "mindle", "package-files", scratch)
        self.licences = third_party((scratch / "grammars.md").read_text())

    def app(self) -> Path:
        # In a folder that iCloud syncs, files get attributes with which they cannot be signed.
        bundle = self.scratch / "Mindle.app"
        contents = bundle / "Contents"
        self.add_programs(contents / "MacOS")
        self.add_documents(contents / "Resources")
        images = [(kind, (ICONS / f"{size}.png").read_bytes()) for size, kind in ICON_TYPES.items()]
        icons = b"".join(kind + struct.pack(">I", 8 + len(png)) + png for kind, png in images)
        write(contents / "Resources/Mindle.icns", b"icns" + struct.pack(">I", 8 + len(icons)) + icons)
        versions = {"CFBundleVersion": self.version, "CFBundleShortVersionString": self.version}
        write(contents / "Info.plist", plistlib.dumps(plistlib.loads((HERE / "Info.plist").read_bytes()) | versions))
        if sys.platform == "darwin":
            sign(bundle, os.environ.get("MINDLE_SIGNING_IDENTITY"))
        shutil.rmtree(self.out / bundle.name, ignore_errors=True)
        return Path(shutil.move(bundle, self.out / bundle.name))

    def deb(self) -> Path:
        root, architecture = self.scratch / "deb", output("dpkg", "--print-architecture").strip()
        self.add_linux_files(root / "usr")
        write(root / "usr/share/doc/mindle/copyright", (PROJECT / "LICENSE-MIT").read_bytes())
        kilobytes = sum(path.stat().st_size for path in root.rglob("*")) // 1024
        facts = {"version": self.version, "architecture": architecture, "libc": platform.libc_ver()[1]}
        write(root / "DEBIAN/control", CONTROL.format(kilobytes=kilobytes, **facts))
        package = self.out / f"mindle_{self.version}_{architecture}.deb"
        output("dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, package)
        return package

    def tar(self) -> Path:
        root = self.scratch / f"mindle-{self.version}-linux-{platform.machine()}"
        self.add_linux_files(root)
        package = self.out / f"{root.name}.tar.gz"
        with tarfile.open(package, "w:gz", compresslevel=6) as archive:
            archive.add(root, root.name, filter=owned_by_root)
        return package

    def add_programs(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for name in ["mindle", "mindle-mcp"]:
            shutil.copy(self.programs / name, folder)

    def add_documents(self, folder: Path) -> None:
        shutil.copytree(PROJECT / "docs", folder / "docs")
        for name in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"]:
            shutil.copy(PROJECT / name, folder)
        write(folder / "THIRD-PARTY-LICENSES.txt", self.licences)

    def add_linux_files(self, prefix: Path) -> None:
        share = prefix / "share"
        self.add_programs(prefix / "bin")
        self.add_documents(share / "doc/mindle")
        write(share / "applications/mindle.desktop", (HERE / "mindle.desktop").read_bytes())
        write(share / "mime/packages/mindle.xml", (HERE / "mindle.xml").read_bytes())
        write(share / "icons/hicolor/scalable/apps/mindle.svg", (ICONS / "mindle.svg").read_bytes())
        write(share / "icons/hicolor/256x256/apps/mindle.png", (ICONS / "256.png").read_bytes())
        for shell, path in COMPLETIONS.items():
            write(share / path, output(self.programs / "mindle", "completions", shell))
        for page in self.scratch.glob("*.1"):
            write(share / f"man/man1/{page.name}.gz", gzip.compress(page.read_bytes(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="the folder with mindle and mindle-mcp")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("kinds", nargs="+", choices=["app", "deb", "tar"])
    arguments = parser.parse_args()
    os.umask(0o022)
    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        packager = Packager(arguments.programs.resolve(), Path(scratch), arguments.out)
        for kind in dict.fromkeys(arguments.kinds):
            print({"app": packager.app, "deb": packager.deb, "tar": packager.tar}[kind]())


if __name__ == "__main__":
    main()
