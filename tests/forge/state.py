"""What the mock of GitHub holds: repositories, pull requests, reviews and threads."""

import itertools
import time
from dataclasses import dataclass, field
from typing import Any

from bare_repository import BareRepository, ChangedFile

Json = dict[str, Any]

# GitHub's ids no longer fit in 32 bits.
FIRST_ID = 5_000_000_000
# Each new id moves the clock on by a second, so that times are ordered and the same in every run.
FIRST_TIME = 1_767_225_600
REVIEW_STATES = {None: "PENDING", "COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}


def creation_time(database_id: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(FIRST_TIME + database_id - FIRST_ID))


@dataclass
class Review:
    id: int
    node_id: str
    author: str | None
    event: str | None
    state: str
    body: str
    commit_id: str


@dataclass
class Comment:
    id: int
    node_id: str
    author: str | None
    body: str
    review: Review


@dataclass
class Thread:
    """The lines are those at `commit`, where the thread was started. A thread on a whole file has none."""

    id: str
    path: str
    line: int | None
    start_line: int | None
    side: str
    start_side: str | None
    commit: str
    merge_base: str
    is_resolved: bool = False
    comments: list[Comment] = field(default_factory=list)


@dataclass
class PullRequest:
    repository: str
    number: int
    title: str
    body: str
    author: str | None
    state: str
    head: str
    base: str
    head_repository: str | None
    head_commit: str = ""
    base_commit: str = ""
    reviews: list[Review] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)


@dataclass
class Repository:
    name: str
    parent: str | None


class GitHub:
    def __init__(self, git: BareRepository) -> None:
        self.git = git
        self.viewer = "reviewer"
        self.token = "mock-token"
        self.repositories: dict[str, Repository] = {}
        self.pulls: list[PullRequest] = []
        self.ids = itertools.count(FIRST_ID)

    def find_repository(self, name: str) -> Repository | None:
        return self.repositories.get(name.lower())

    def pulls_of(self, repository: str) -> list[PullRequest]:
        return [pull for pull in self.pulls if pull.repository.lower() == repository.lower()]

    def find_pull(self, repository: str, number: int) -> PullRequest | None:
        return next((pull for pull in self.pulls_of(repository) if pull.number == number), None)

    def find_thread(self, thread_id: str) -> tuple[PullRequest, Thread] | None:
        return next(((pull, thread) for pull in self.pulls for thread in pull.threads if thread.id == thread_id), None)

    def follow_branches(self) -> None:
        """Moves each pull request to the tips of its branches. It keeps its commits if a branch is deleted."""
        refs = self.git.refs() if self.pulls else {}
        for pull in self.pulls:
            pull_ref = f"refs/pull/{pull.number}/head"
            pull.head_commit = refs.get(f"refs/heads/{pull.head}", pull.head_commit)
            pull.base_commit = refs.get(f"refs/heads/{pull.base}", pull.base_commit)
            if refs.get(pull_ref) != pull.head_commit:
                self.git.git("update-ref", pull_ref, pull.head_commit)

    def files(self, pull: PullRequest, commit: str) -> dict[str, ChangedFile]:
        return self.git.changed_files(self.git.merge_base(pull.base_commit, commit), commit)

    def is_visible(self, review: Review) -> bool:
        return review.state != "PENDING" or review.author == self.viewer

    def has_pending_review(self, pull: PullRequest) -> bool:
        return any(review.state == "PENDING" and review.author == self.viewer for review in pull.reviews)

    def add_review(self, pull: PullRequest, author: str | None, event: str | None, body: str, commit: str) -> Review:
        number = next(self.ids)
        pull.reviews.append(Review(number, f"PRR_{number}", author, event, REVIEW_STATES[event], body, commit))
        return pull.reviews[-1]

    def add_thread(self, pull: PullRequest, commit: str, place: Json) -> Thread:
        side, start_line = place.get("side") or "RIGHT", place.get("start_line")
        thread = Thread(
            id=f"PRRT_{next(self.ids)}",
            path=place["path"],
            line=place.get("line"),
            start_line=start_line,
            side=side,
            start_side=(place.get("start_side") or side) if start_line else None,
            commit=commit,
            merge_base=self.git.merge_base(pull.base_commit, commit),
        )
        pull.threads.append(thread)
        return thread

    def add_comment(self, thread: Thread, review: Review, body: str) -> Comment:
        number = next(self.ids)
        thread.comments.append(Comment(number, f"PRRC_{number}", review.author, body, review))
        return thread.comments[-1]

    def add_single_comment(self, pull: PullRequest, thread: Thread, author: str | None, body: str) -> Comment:
        """GitHub wraps a comment that is made outside a review in a review with no body."""
        return self.add_comment(thread, self.add_review(pull, author, "COMMENT", "", pull.head_commit), body)

    def current_lines(self, pull: PullRequest, thread: Thread) -> tuple[int | None, int | None] | None:
        """The thread's start line and line at the head, or None if the thread is outdated."""

        def carried(side: str, first: int, last: int) -> tuple[int, int] | None:
            old, new, path = thread.commit, pull.head_commit, thread.path
            if side == "LEFT":
                old, new = thread.merge_base, self.git.merge_base(pull.base_commit, pull.head_commit)
                file = self.files(pull, pull.head_commit).get(path)
                if file is None:
                    return None
                path = file.previous_path
            shift = self.git.shift_of_lines(old, new, path, range(first, last + 1))
            return None if shift is None else (first + shift, last + shift)

        if thread.line is None:
            return (None, None) if thread.path in self.files(pull, pull.head_commit) else None
        if thread.start_line and thread.start_side == thread.side:
            return carried(thread.side, thread.start_line, thread.line)
        end = carried(thread.side, thread.line, thread.line)
        if not (thread.start_line and thread.start_side):
            return end and (None, end[1])
        start = carried(thread.start_side, thread.start_line, thread.start_line)
        return start and end and (start[0], end[1])

    def diff_hunk(self, thread: Thread) -> str:
        file = self.git.changed_files(thread.merge_base, thread.commit).get(thread.path)
        hunk = file.hunk_with(thread.side, thread.line) if file and thread.line else None
        return hunk.text_up_to(thread.side, thread.line) if hunk and thread.line else ""
