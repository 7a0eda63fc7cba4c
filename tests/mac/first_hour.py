"""Uses Mindle.app as a person would, checks each step through mindle-mcp, and keeps a screenshot of each.

It uses the account's own data folder and types into whatever is in front, so it is for a machine that is thrown away.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

DATA = Path.home() / "Library/Application Support/Mindle"
PLAN = "# Limits\n\nCounters live in Redis.\n\nBackups run every night.\n"
PATIENCE_SECONDS = 40


def script(source: str) -> str:
    return subprocess.run(["osascript", "-e", source], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def events(command: str) -> str:
    answer = script(f'tell application "System Events" to {command}')
    time.sleep(0.5)
    return answer


def press(key: str, *modifiers: str) -> None:
    events(f'keystroke "{key}" using {{{", ".join(f"{modifier} down" for modifier in modifiers)}}}')


def write_note(passage: str, text: str) -> None:
    press("f", "command")
    events(f'keystroke "{passage}"')
    events("key code 53")
    press("n", "command", "shift")
    events(f'keystroke "{text}"')


def is_running() -> bool:
    return subprocess.run(["pgrep", "-x", "mindle"], check=False, stdout=subprocess.DEVNULL).returncode == 0


def is_in_front() -> bool:
    return is_running() and events('get frontmost of process "mindle"') == "true" and window_count() > 0


def window_count() -> int:
    return int(events('count windows of process "mindle"'))


class Visit:
    def __init__(self, bundle: Path, screenshots: Path) -> None:
        self.bundle, self.screenshots, self.steps = bundle, screenshots, 0

    def open(self, *arguments: str | Path) -> None:
        subprocess.run(["open", "-a", self.bundle, *arguments], check=True)

    def call(self, tool: str, **arguments: str) -> str:
        """The tool's result or its error, as text."""
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
        messages: list[dict[str, Any]] = [
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
        ]
        helper = self.bundle / "Contents/MacOS/mindle-mcp"
        with subprocess.Popen([helper], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdin and process.stdout
            process.stdin.writelines(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
            process.stdin.flush()
            return next(line for line in process.stdout if json.loads(line).get("id") == 2)

    def has_open(self, file: Path) -> bool:
        return file.name in self.call("list_open_files")

    def expect(self, what: str, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (has_happened := holds()) and time.monotonic() < deadline:
            time.sleep(0.5)
        self.steps += 1
        picture = self.screenshots / f"{self.steps:02} {what}.png"
        subprocess.run(["screencapture", "-x", picture], check=True)
        if not has_happened:
            sys.exit(f"Never happened: {what}")
        print(f"ok: {what}")


def use(visit: Visit, folder: Path) -> None:
    plan, second, third, linked = (folder / name for name in ["plan.md", "second.md", "third.md", "linked.md"])
    for file in [plan, second, third, linked]:
        file.write_text(PLAN)

    def has_note(words: str) -> bool:
        return words in visit.call("get_annotations", path=str(plan))

    visit.open(plan)
    visit.expect("a file opens from cold", lambda: visit.has_open(plan) and is_in_front())
    visit.open(second)
    visit.expect("another opens while it runs", lambda: visit.has_open(second))
    press("[", "command", "shift")
    write_note("Redis", "Why not on disk")
    events("key code 36")
    visit.expect("a typed note reaches the agent", lambda: has_note("Why not on disk"))

    press("h", "command")
    visit.expect("it hides", lambda: not is_in_front())
    subprocess.run([visit.bundle / "Contents/MacOS/mindle", third], check=True, timeout=PATIENCE_SECONDS)
    visit.expect("the command brings it back", lambda: visit.has_open(third) and is_in_front())
    visit.open(f"mindle://open?path={linked}&line=3")
    visit.expect("a link opens its file", lambda: visit.has_open(linked))

    press("w", "command", "shift")
    visit.expect("it serves with no window", lambda: window_count() == 0 and visit.has_open(plan))
    visit.open()
    visit.expect("the Dock brings the window back", is_in_front)

    for way in ["the key", "the Dock"]:
        visit.open(plan)
        visit.expect("the plan is in front", lambda: visit.has_open(plan) and is_in_front())
        write_note("Backups", f" Left by {way}.")
        if way == "the key":
            press("q", "command")
        else:
            script('tell application id "local.mindle.reader" to quit')
        visit.expect(f"it quits by {way}", lambda: not is_running())
        drafts = "".join(path.read_text() for path in DATA.glob("documents/*/drafts.json"))
        if way not in drafts or (DATA / "opening.json").exists():
            sys.exit(f"Quitting by {way} did not leave all in order.")


def main() -> None:
    if os.environ.get("CI") != "true" or DATA.exists():
        sys.exit("This is only for a fresh machine in CI.")
    bundle, screenshots = (Path(argument).resolve() for argument in sys.argv[1:])
    screenshots.mkdir(parents=True, exist_ok=True)
    DATA.mkdir(mode=0o700, parents=True)
    (DATA / "settings.json").write_text('{"name": "reader", "notifies": false}')
    try:
        use(Visit(bundle, screenshots), Path(tempfile.mkdtemp()).resolve())
    finally:
        for log in DATA.glob("mindle.log"):
            shutil.copy(log, screenshots)


if __name__ == "__main__":
    main()
