"""A temporary home with one project. Its programs inherit nothing from the real environment."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from waiting import wait_for


class Home:
    def __init__(self):
        # Sockets are made in here, and their paths must be short.
        self.path = Path(tempfile.mkdtemp(prefix="mindle-real-", dir="/tmp")).resolve()
        self.project = self.path / "project"
        self.project.mkdir()
        (self.path / "tmp").mkdir()
        # No MINDLE_HOME, since Codex does not pass it on to an MCP server.
        self.environment = {
            "HOME": str(self.path),
            "TMPDIR": str(self.path / "tmp"),
            "PATH": os.pathsep.join([os.environ["AGENTS_PATH"], os.environ["MINDLE_BIN"], "/usr/bin", "/bin"]),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return path

    def run(self, *command):
        result = subprocess.run(command, check=False, capture_output=True, text=True, timeout=120, **self.options())
        if result.returncode != 0:
            raise AssertionError(f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
        return result.stdout.strip()

    def start(self, *command, log):
        with log.open("a") as output:
            return subprocess.Popen(command, stdout=output, stderr=output, **self.options())

    def options(self):
        return {"env": self.environment, "cwd": self.project, "stdin": subprocess.DEVNULL}

    def processes(self):
        """Agents start daemons that leave their process group, so they are known by their HOME."""
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                if f"HOME={self.path}".encode() in path.read_bytes().split(b"\0"):
                    found.append(int(path.parent.name))
        return found

    def kill_processes(self):
        processes = self.processes()
        for process in processes:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        return processes

    def remove(self):
        wait_for("the home's processes to end", lambda: not self.kill_processes())
        shutil.rmtree(self.path)
