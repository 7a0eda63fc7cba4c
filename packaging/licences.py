"""The licences of everything that the programs are built from."""

import json
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
TARGETS = ["aarch64-apple-darwin", "x86_64-unknown-linux-gnu"]
# Crates keep the licences of their fonts and data beside those, so whole folders are searched.
NOTICE = re.compile(r"(?i).*(licen[cs]e|copying|copyright|notice|\bofl\b).*(?<!\.rs)")
RULE = "=" * 100


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    licence: str
    authors: str
    repository: str
    folder: Path


def cargo(*arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, "--locked"], cwd=PROJECT, check=True, stdout=subprocess.PIPE
    ).stdout.decode()


def crates() -> list[Crate]:
    """Those that are linked into the programs on a Mac or on Linux."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--package=mindle", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [
        Crate(
            it["name"],
            it["version"],
            it["license"] or "",
            ", ".join(it["authors"]),
            it["repository"] or "",
            Path(it["manifest_path"]).parent,
        )
        for it in packages
        if it["source"] and (it["name"], f"v{it['version']}") in linked
    ]


def notices_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if NOTICE.fullmatch(path.name) and path.is_file())


def third_party(grammars: str) -> str:
    """A list of the crates, then each licence text once with all that it covers."""
    listed, owners = [], defaultdict(list)
    for path in notices_in(PROJECT / "assets" / "fonts"):
        owners[path.read_text().strip()].append(path.name)
    for crate in crates():
        name = f"{crate.name} {crate.version}"
        credit = crate.authors or "By its contributors"
        listed.append(f"{name}: {crate.licence}. {credit}. {crate.repository}".strip())
        for path in notices_in(crate.folder):
            owners[path.read_text(errors="replace").strip()].append(f"{name} ({path.relative_to(crate.folder)})")
    owners[grammars].append("The grammars that colour code")
    texts = [f"{RULE}\n" + "\n".join(names) + f"\n{RULE}\n\n{text}" for text, names in owners.items()]
    return (
        "\n\n".join(["Mindle is built from these crates, and with the fonts below.", "\n".join(listed), *texts]) + "\n"
    )
