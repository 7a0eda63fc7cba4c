"""The mock's state as GraphQL objects. Each is a dict, where a function stands for a field that is worked out late."""

import base64
from collections.abc import Callable
from typing import Any

from state import Comment, GitHub, Json, PullRequest, Repository, Review, Thread, creation_time


class TypedError(Exception):
    """An error to which GitHub gives a `type`, such as NOT_FOUND."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def connection(items: list[Any], as_object: Callable[[Any], Json], page: Json) -> Json:
    cursors = [base64.b64encode(f"cursor:{index}".encode()).decode() for index in range(len(items))]
    for name in ["after", "before"]:
        if page.get(name) is not None and page[name] not in cursors:
            raise TypedError("INVALID_CURSOR_ARGUMENTS", f"`{page[name]}` does not appear to be a valid cursor.")
    start = cursors.index(page["after"]) + 1 if page.get("after") else 0
    stop = cursors.index(page["before"]) if page.get("before") else len(items)
    if page.get("first"):
        stop = min(stop, start + page["first"])
    else:
        start = max(start, stop - page["last"])
    nodes, cursors = [as_object(item) for item in items[start:stop]], cursors[start:stop]
    return {
        "totalCount": len(items),
        "nodes": nodes,
        "edges": [{"node": node, "cursor": cursor} for node, cursor in zip(nodes, cursors, strict=True)],
        "pageInfo": {
            "hasPreviousPage": start > 0,
            "hasNextPage": stop < len(items),
            "startCursor": cursors[0] if cursors else None,
            "endCursor": cursors[-1] if cursors else None,
        },
    }


def user(login: str | None) -> Json | None:
    return {"__typename": "User", "login": login} if login else None


class Objects:
    def __init__(self, github: GitHub, host: str) -> None:
        self.github = github
        self.site = f"https://{host.removeprefix('api.')}"

    def root(self) -> Json:
        return {
            "viewer": user(self.github.viewer),
            "repository": lambda owner, name, **_: self.repository(f"{owner}/{name}"),
            "node": lambda id: self.thread(*self.find_thread(id)),
            "resolveReviewThread": lambda input: self.set_resolved(input, True),
            "unresolveReviewThread": lambda input: self.set_resolved(input, False),
        }

    def find_thread(self, thread_id: str) -> tuple[PullRequest, Thread]:
        if found := self.github.find_thread(thread_id):
            return found
        raise TypedError("NOT_FOUND", f"Could not resolve to a node with the global id of '{thread_id}'")

    def set_resolved(self, given: Json, is_resolved: bool) -> Json:
        pull, thread = self.find_thread(given["threadId"])
        thread.is_resolved = is_resolved
        return {"thread": self.thread(pull, thread), "clientMutationId": given.get("clientMutationId")}

    def repository(self, name: str) -> Json:
        repository = self.github.find_repository(name)
        if repository is None:
            raise TypedError("NOT_FOUND", f"Could not resolve to a Repository with the name '{name}'.")
        return {
            "nameWithOwner": repository.name,
            "isFork": repository.parent is not None,
            "parent": repository.parent and self.repository(repository.parent),
            "pullRequest": lambda number: self.pull_by_number(repository, number),
            "pullRequests": lambda **arguments: self.pulls(repository, arguments),
        }

    def pull_by_number(self, repository: Repository, number: int) -> Json:
        if pull := self.github.find_pull(repository.name, number):
            return self.pull(pull)
        raise TypedError("NOT_FOUND", f"Could not resolve to a PullRequest with the number of {number}.")

    def pulls(self, repository: Repository, arguments: Json) -> Json:
        pulls = [
            pull
            for pull in self.github.pulls_of(repository.name)
            if arguments.get("headRefName") in [None, pull.head]
            and arguments.get("baseRefName") in [None, pull.base]
            and pull.state in (arguments.get("states") or [pull.state])
        ]
        if (arguments.get("orderBy") or {}).get("direction") == "DESC":
            pulls.reverse()
        return connection(pulls, self.pull, arguments)

    def authored(self, author: str | None, body: str) -> Json:
        return {"author": user(author), "viewerDidAuthor": author == self.github.viewer, "body": body}

    def pull(self, pull: PullRequest) -> Json:
        return self.authored(pull.author, pull.body) | {
            "id": f"PR_{self.github.pulls.index(pull) + 1}",
            "number": pull.number,
            "url": f"{self.site}/{pull.repository}/pull/{pull.number}",
            "title": pull.title,
            "state": pull.state,
            "headRefName": pull.head,
            "headRefOid": pull.head_commit,
            "baseRefName": pull.base,
            "baseRefOid": pull.base_commit,
            "isCrossRepository": pull.head_repository != pull.repository,
            "headRepository": pull.head_repository and self.repository(pull.head_repository),
            "headRepositoryOwner": user(pull.head_repository and pull.head_repository.split("/")[0]),
            "reviewThreads": lambda **page: self.threads(pull, page),
            "reviews": lambda **arguments: self.reviews(pull, arguments),
        }

    def reviews(self, pull: PullRequest, arguments: Json) -> Json:
        reviews = [
            review
            for review in pull.reviews
            if self.github.is_visible(review)
            and arguments.get("author") in [None, review.author]
            and review.state in (arguments.get("states") or [review.state])
        ]
        return connection(reviews, self.review, arguments)

    def posted(self, item: Review | Comment) -> Json:
        return self.authored(item.author, item.body) | {
            "id": item.node_id,
            "databaseId": item.id,
            "fullDatabaseId": str(item.id),
            "createdAt": creation_time(item.id),
        }

    def review(self, review: Review) -> Json:
        return self.posted(review) | {"state": review.state, "commit": {"oid": review.commit_id}}

    def threads(self, pull: PullRequest, page: Json) -> Json:
        threads = [thread for thread in pull.threads if self.github.is_visible(thread.comments[0].review)]
        return connection(threads, lambda thread: self.thread(pull, thread), page)

    def thread(self, pull: PullRequest, thread: Thread) -> Json:
        lines = self.github.current_lines(pull, thread)
        commit = pull.head_commit if lines else thread.commit
        return {
            "__typename": "PullRequestReviewThread",
            "id": thread.id,
            "isResolved": thread.is_resolved,
            "isOutdated": lines is None,
            "path": thread.path,
            "startLine": lines and lines[0],
            "line": lines and lines[1],
            "originalStartLine": thread.start_line,
            "originalLine": thread.line,
            "diffSide": thread.side,
            "startDiffSide": thread.start_side,
            "subjectType": "LINE" if thread.line else "FILE",
            "comments": lambda **page: connection(
                thread.comments, lambda comment: self.comment(thread, comment, commit), page
            ),
        }

    def comment(self, thread: Thread, comment: Comment, commit: str) -> Json:
        return self.posted(comment) | {
            "state": "PENDING" if comment.review.state == "PENDING" else "SUBMITTED",
            "diffHunk": lambda: self.github.diff_hunk(thread),
            "commit": {"oid": commit},
            "originalCommit": {"oid": thread.commit},
            "pullRequestReview": self.review(comment.review),
        }
