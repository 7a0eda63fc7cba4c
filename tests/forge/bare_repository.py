"""What the mock reads from git: branches, a pull request's diff, and where a line has moved to."""

import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache

HUNK_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*(?:\n[-+ \\].*)*", re.MULTILINE)
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


@dataclass
class Hunk:
    lines: dict[str, range]  # By side: LEFT or RIGHT.
    text: str

    def text_up_to(self, side: str, line: int) -> str:
        """The hunk from its header to the given line, which is what GitHub quotes above a comment."""
        rows = self.text.split("\n")
        prefixes = (" ", "-" if side == "LEFT" else "+")
        on_side = [index for index, row in enumerate(rows) if row.startswith(prefixes)]
        return "\n".join(rows[: on_side[line - self.lines[side].start] + 1])


@dataclass
class ChangedFile:
    path: str
    previous_path: str
    status: str
    hunks: list[Hunk]

    def hunk_with(self, side: str, line: int) -> Hunk | None:
        return next((hunk for hunk in self.hunks if line in hunk.lines[side]), None)


def parse_hunks(patch: str) -> list[Hunk]:
    def lines(start: str, count: str | None) -> range:
        # Git numbers an empty range by the line before it.
        first = int(start) + (count == "0")
        return range(first, first + int(count or 1))

    return [
        Hunk({"LEFT": lines(found[1], found[2]), "RIGHT": lines(found[3], found[4])}, found[0])
        for found in HUNK_HEADER.finditer(patch)
    ]


class BareRepository:
    """Answers about commits are cached, so pass full commit ids and not the names of branches."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.query = cache(self.git)
        self.changed_files = cache(self.read_changed_files)

    def git(self, *arguments: str) -> str:
        environment = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "--git-dir", self.path, *arguments]
        return subprocess.check_output(command, env=environment, stdin=subprocess.DEVNULL).decode(errors="replace")

    def refs(self) -> dict[str, str]:
        return dict(row.split() for row in self.git("for-each-ref", "--format=%(refname) %(objectname)").splitlines())

    def merge_base(self, base: str, head: str) -> str:
        return self.query("merge-base", base, head).strip()

    def commits_between(self, base: str, head: str) -> list[str]:
        return self.query("rev-list", f"{base}..{head}").split()

    def read_changed_files(self, old: str, new: str, context: int = 3) -> dict[str, ChangedFile]:
        diff = ["diff-tree", "-r", "--find-renames", old, new]
        names = iter(self.git(*diff, "--name-status", "-z").split("\0")[:-1])
        patches = iter(self.git(*diff, f"--unified={context}").split("\ndiff --git "))
        files = {}
        for status in names:
            previous_path = next(names)
            path = next(names) if status.startswith("R") else previous_path
            # A file that changes type, say to a link, has two patches: a removal and an addition.
            patch = next(patches) + ("\ndiff --git " + next(patches) if status == "T" else "")
            files[path] = ChangedFile(path, previous_path, STATUSES[status[0]], parse_hunks(patch))
        return files

    def shift_of_lines(self, old: str, new: str, path: str, lines: range) -> int | None:
        """How far the lines have moved between two commits, or None if they have changed."""
        changes = self.changed_files(old, new, 0).values()
        file = next((file for file in changes if file.previous_path == path), None)
        if file is None:
            return 0
        if file.status != "modified":
            return None
        shift = 0
        for hunk in file.hunks:
            removed, added = hunk.lines["LEFT"], hunk.lines["RIGHT"]
            if removed.stop <= lines.start:
                shift += len(added) - len(removed)
            elif removed.start < lines.stop:
                return None
        return shift
