"""The mock of GitHub, driven by the real `gh`."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCHEMA = os.environ.get("MINDLE_TEST_GITHUB_SCHEMA", HERE.parents[1] / "target/github/schema.graphql")
PULL = "repos/owner/project/pulls/1"
LINES = [f"line {number}\n" for number in range(1, 41)]
COMMENTS = [{"author": None, "body": "Why?"}]


def pull_query(fields, variables=""):
    pull = f"pullRequest(number: 1) {{ {fields} }}"
    return f'query{variables} {{ repository(owner: "owner", name: "project") {{ {pull} }} }}'


class MockTest(unittest.TestCase):
    """Pull request 1 changes lines 5 and 30 of notes.md, renames a file and adds a binary one."""

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.socket, self.work = self.home / "socket", self.home / "work"
        (self.home / "config.yml").write_text(f"http_unix_socket: {self.socket}\n")
        self.environment = {"HOME": str(self.home), "GH_CONFIG_DIR": str(self.home), "GH_NO_UPDATE_NOTIFIER": "1"}
        self.work.mkdir()
        self.git("init", "--initial-branch=main")
        self.git("init", "--bare", "../bare")
        (self.work / "old name.md").write_text("The same text.\n")
        self.push("main", LINES)
        (self.work / "old name.md").rename(self.work / "renamed.md")
        (self.work / "picture.png").write_bytes(b"\0\1")
        self.lines = [*LINES[:4], "five\n", *LINES[5:29], "thirty\n", *LINES[30:]]
        self.head = self.push("topic", self.lines)
        command = [sys.executable, "-B", HERE / "github.py", self.socket, self.home / "bare", SCHEMA]
        mock = self.enterContext(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.assertEqual(mock.stdout.readline(), b"listening\n")
        self.control("repository", {})
        self.control("pull", {"number": 1, "head": "topic"})

    def git(self, *arguments):
        command = [shutil.which("git"), "-c", "user.name=author", "-c", "user.email=author@example.com", *arguments]
        done = subprocess.run(command, cwd=self.work, env=self.environment, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def push(self, branch, lines, *options):
        (self.work / "notes.md").write_text("".join(lines))
        self.git("add", ".")
        self.git("commit", "--message=Edit", *options)
        self.git("push", "--force", "../bare", f"HEAD:refs/heads/{branch}")
        return self.git("rev-parse", "HEAD")

    def control(self, name, body=None):
        method, content = ("GET", "") if body is None else ("POST", json.dumps(body))
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as reply:
            connection.connect(str(self.socket))
            request = f"{method} /_mock/{name} HTTP/1.0\r\nContent-Length: {len(content)}\r\n\r\n{content}"
            connection.sendall(request.encode())
            head, content = reply.read().split(b"\r\n\r\n", 1)
        self.assertIn(b" 200 ", head, content)
        return json.loads(content)

    def gh(self, *arguments, body=None, token="mock-token"):
        command = [shutil.which("gh"), "api", *arguments, *([] if body is None else ["--input", "-"])]
        environment = self.environment | {"GH_TOKEN": token, "GH_ENTERPRISE_TOKEN": token}
        options = {"cwd": self.home, "env": environment, "capture_output": True, "text": True, "timeout": 60}
        return subprocess.run(command, input=json.dumps(body), check=False, **options)

    def answer(self, *arguments, body=None):
        done = self.gh(*arguments, body=body)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def read_pull(self, fields):
        return self.answer("graphql", body={"query": pull_query(fields)})["data"]["repository"]["pullRequest"]

    def stored(self, name):
        return self.control("state")["pulls"][0][name]

    def add_threads(self, places):
        threads = [{"path": "notes.md", "comments": COMMENTS} | place for place in places]
        return self.control("threads", {"number": 1, "threads": threads})["threads"]

    def assert_refused(self, endpoint, body, reason):
        done = self.gh(f"{PULL}/{endpoint}", body=body)
        self.assertIn('"status":"422"', done.stdout)
        self.assertIn(reason, done.stdout)


class Reading(MockTest):
    def test_threads_come_in_pages(self):
        added = self.add_threads([{"line": 5}] * 205)
        fields = "reviewThreads(first: 100, after: $endCursor) { nodes { id } pageInfo { hasNextPage endCursor } }"
        query = pull_query(fields, "($endCursor: String)")
        done = self.gh("graphql", "--paginate", "-f", f"query={query}", "--jq", ".data[][].reviewThreads.nodes[].id")
        self.assertEqual(done.stdout.split(), [thread["id"] for thread in added])
        self.assertEqual(len(self.control("requests")["requests"]), 3)

    def test_files_come_in_pages_on_an_enterprise_host_too(self):
        fields = '.[] | [.filename, .status, .previous_filename, has("patch")]'
        done = self.gh(f"{PULL}/files?per_page=2", "--hostname=github.example", "--paginate", "--jq", fields)
        expected = [
            ["notes.md", "modified", None, True],
            ["picture.png", "added", None, False],
            ["renamed.md", "renamed", "old name.md", False],
        ]
        self.assertEqual([json.loads(row) for row in done.stdout.splitlines()], expected)

    def test_a_query_is_held_to_the_schema_and_the_limits(self):
        nested = "reviewThreads(first: 100) { nodes { comments(first: 100) { totalCount } } }"
        for fields, reason in [
            ("headSha", "Cannot query field 'headSha'"),
            ("additions", "The mock does not serve PullRequest.additions"),
            ("reviews { nodes { id } }", "MISSING_PAGINATION_BOUNDARIES"),
            ("reviews(first: 101) { nodes { id } }", "EXCESSIVE_PAGINATION"),
            (f"repository {{ pullRequests(first: 50) {{ nodes {{ {nested} }} }} }}", "505,050 possible nodes"),
            ("headRepository { pullRequest(number: 2) { id } }", "NOT_FOUND"),
        ]:
            with self.subTest(fields):
                self.assertIn(reason, self.gh("graphql", body={"query": pull_query(fields)}).stdout)

    def test_a_force_push_moves_a_thread_or_outdates_it(self):
        self.add_threads([{"line": 5}, {"start_line": 29, "line": 30}, {"line": 30, "side": "LEFT"}, {}])
        head = self.push("topic", ["new\n", *LINES[:29], *self.lines[29:]], "--amend")
        pull = self.read_pull("headRefOid reviewThreads(first: 9) { nodes { startLine line isOutdated } }")
        self.assertEqual(pull["headRefOid"], head)
        self.assertEqual(self.git("--git-dir=../bare", "rev-parse", "refs/pull/1/head"), head)
        self.assertEqual(
            [tuple(thread.values()) for thread in pull["reviewThreads"]["nodes"]],
            [(None, None, True), (30, 31, False), (None, 30, False), (None, None, False)],
        )
        self.assert_refused("reviews", {"event": "APPROVE", "commit_id": self.head}, "not part of the pull request")

    def test_a_wrong_token_is_refused(self):
        self.assertIn("Bad credentials (HTTP 401)", self.gh(f"{PULL}/files", token="wrong").stderr)


class Posting(MockTest):
    def test_a_review_can_be_read_back_replied_to_and_resolved(self):
        comment = {"path": "notes.md", "start_line": 4, "line": 5, "body": "Pourquoi ça ?"}
        self.answer(f"{PULL}/reviews", body={"event": "REQUEST_CHANGES", "body": "See below.", "comments": [comment]})
        fields = "reviewThreads(first: 1) { nodes { id comments(first: 1) { nodes { databaseId diffHunk } } } }"
        [thread] = self.read_pull(fields)["reviewThreads"]["nodes"]
        [first] = thread["comments"]["nodes"]
        self.assertEqual(first["diffHunk"], "@@ -2,7 +2,7 @@ line 1\n line 2\n line 3\n line 4\n-line 5\n+five")
        self.answer(f"{PULL}/comments", body={"in_reply_to": first["databaseId"], "body": "I see."})
        mutation = "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }"
        self.answer("graphql", body={"query": mutation, "variables": {"id": thread["id"]}})
        [stored] = self.stored("threads")
        self.assertEqual([comment["body"] for comment in stored["comments"]], ["Pourquoi ça ?", "I see."])
        self.assertTrue(stored["is_resolved"])

    def test_a_comment_on_a_file_needs_no_line(self):
        comment = {"path": "picture.png", "subject_type": "file", "commit_id": self.head, "body": "Too large."}
        self.assertEqual(self.answer(f"{PULL}/comments", body=comment)["subject_type"], "file")

    def test_one_bad_comment_fails_the_whole_review(self):
        good = {"path": "notes.md", "line": 5, "body": "Why?"}
        for change, reason in [
            ({"line": 15}, "line must be part of the diff"),
            ({"start_line": 5, "line": 30}, "same hunk"),
            ({"start_line": 5}, "must precede"),
            ({"path": "other.md"}, "path is invalid"),
            ({"subject_type": "file"}, "subjectType (Field is not defined"),
            ({"body": "x" * 65_537}, "too long"),
        ]:
            with self.subTest(reason):
                self.assert_refused("reviews", {"event": "COMMENT", "comments": [good, good | change]}, reason)
        self.assertEqual(self.stored("reviews"), [])

    def test_a_review_is_refused_when_empty_or_your_own_or_beside_a_pending_one(self):
        self.assert_refused("reviews", {"event": "COMMENT"}, "leave a comment")
        self.control("viewer", {"login": "author"})
        self.assert_refused("reviews", {"event": "APPROVE"}, "your own pull request")
        self.control("pending_review", {"number": 1})
        self.assert_refused("reviews", {"event": "COMMENT", "body": "Done."}, "one pending review")

    def test_a_dropped_post_is_not_sent_again_and_may_have_been_carried_out(self):
        for kind, reviews in [("drop_before", 0), ("drop_after", 1)]:
            self.control("fault", {"kind": kind, "method": "POST", "contains": "/reviews"})
            self.assertIn("EOF", self.gh(f"{PULL}/reviews", body={"event": "APPROVE"}).stderr)
            self.assertEqual(len(self.stored("reviews")), reviews)
        self.assertEqual(len(self.control("requests")["requests"]), 2)

    def test_a_fault_strikes_once_at_the_nth_matching_request(self):
        self.control("fault", {"kind": "rate_limit", "contains": "viewer", "nth": 2})
        self.read_pull("id")
        replies = [self.gh("graphql", body={"query": "{ viewer { login } }"}) for _ in range(3)]
        self.assertEqual(["RATE_LIMITED" in reply.stdout for reply in replies], [False, True, False])
