"""GitHub's REST endpoints for a pull request's files, reviews and comments, with their refusals."""

import math
import re
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from bare_repository import ChangedFile
from replies import Refusal, Reply, secondary_rate_limit
from state import REVIEW_STATES, GitHub, Json, PullRequest, Thread, creation_time

ROUTE = re.compile(r"(?:/api/v3)?/repos/([^/]+/[^/]+)/pulls/(\d+)/(\w+)")
MAX_BODY = 65_536
MAX_FILES = 3_000
MAX_POSTS_BY_SECONDS = {60: 80, 3600: 500}
TOO_LONG = f"is too long (maximum is {MAX_BODY} characters)"
ONE_PENDING = "can only have one pending review per pull request"
DRAFT_FIELDS = {"path": str, "body": str, "line": int, "side": str, "start_line": int, "start_side": str}
COMMENT_FIELDS = DRAFT_FIELDS | {"commit_id": str, "in_reply_to": int, "subject_type": str}
REVIEW_FIELDS: dict[str, type] = {"commit_id": str, "body": str, "event": str, "comments": list}
CHOICES = {
    "side": ["LEFT", "RIGHT"],
    "start_side": ["LEFT", "RIGHT"],
    "subject_type": ["line", "file"],
    "event": list(filter(None, REVIEW_STATES)),
}


def invalid_request(reason: str) -> Refusal:
    return Refusal(422, f"Invalid request.\n\n{reason}")


def refused_review(reason: str) -> Refusal:
    return Refusal(422, "Unprocessable Entity", [reason])


def refused_comment(field: str, reason: str, resource: str = "PullRequestReviewComment") -> Refusal:
    error = {"resource": resource, "code": "custom", "field": field, "message": f"{field} {reason}"}
    return Refusal(422, "Validation Failed", [error])


def check_fields(given: Json, types: dict[str, type], required: list[str]) -> None:
    if not isinstance(given, dict):
        raise invalid_request(f"{given!r} is not an object.")
    for name in required:
        if name not in given:
            raise invalid_request(f'"{name}" wasn\'t supplied.')
    for name, value in given.items():
        if name in types and (type(value) is not types[name] or value not in CHOICES.get(name, [value])):
            raise invalid_request(f"For 'properties/{name}', {'nil' if value is None else repr(value)} is not valid.")


def body_problem(body: str) -> tuple[str, str] | None:
    if not body.strip():
        return "body", "can't be blank"
    return ("body", TOO_LONG) if len(body) > MAX_BODY else None


def place_problem(files: dict[str, ChangedFile], comment: Json) -> tuple[str, str] | None:
    """The field at fault and the reason, if the comment does not lie in the diff."""
    if comment["path"] not in files:
        return "path", "is invalid"
    if comment.get("subject_type") == "file":
        return ("line", "must be blank for a file") if "line" in comment else None
    file, side = files[comment["path"]], comment.get("side", "RIGHT")
    hunk = file.hunk_with(side, comment.get("line", 0))
    if hunk is None:
        return "line", "must be part of the diff"
    if "start_line" not in comment:
        return ("start_line", "can't be blank") if "start_side" in comment else None
    start: int = comment["start_line"]
    start_side: str = comment.get("start_side") or side
    if start not in hunk.lines[start_side]:
        return "start_line", "must be part of the same hunk as the line."
    if len(hunk.text_up_to(start_side, start)) >= len(hunk.text_up_to(side, comment["line"])):
        return "start_line", "must precede the end line."
    return None


def file_json(file: ChangedFile) -> Json:
    patch = "\n".join(hunk.text for hunk in file.hunks)
    added, removed = patch.count("\n+"), patch.count("\n-")
    return {
        "filename": file.path,
        "status": file.status,
        "additions": added,
        "deletions": removed,
        "changes": added + removed,
        **({"patch": patch} if patch else {}),
        **({"previous_filename": file.previous_path} if file.status == "renamed" else {}),
    }


class RestApi:
    def __init__(self, github: GitHub) -> None:
        self.github = github
        self.post_times: list[float] = []

    def answer(self, method: str, host: str, target: str, body: Json) -> Reply:
        route = ROUTE.fullmatch(urlsplit(target).path)
        pull = self.github.find_pull(route[1], int(route[2])) if route else None
        if route and pull and (method, route[3]) == ("GET", "files"):
            return self.list_files(pull, host, target)
        if not (route and pull and method == "POST" and route[3] in ["reviews", "comments"]):
            raise Refusal(404, "Not Found")
        now = time.monotonic()
        for seconds, limit in MAX_POSTS_BY_SECONDS.items():
            if sum(now - posted < seconds for posted in self.post_times) >= limit:
                return secondary_rate_limit()
        page = f"https://{host.removeprefix('api.')}/{pull.repository}/pull/{pull.number}"
        reply = (self.post_review if route[3] == "reviews" else self.post_comment)(pull, page, body)
        self.post_times.append(now)
        return reply

    def list_files(self, pull: PullRequest, host: str, target: str) -> Reply:
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        numbers = {name: int(value) for name, value in query.items() if value.isdecimal()}
        size, page = min(numbers.get("per_page") or 30, 100), numbers.get("page") or 1
        files = list(self.github.files(pull, pull.head_commit).values())[:MAX_FILES]
        last = math.ceil(len(files) / size)
        pages = {"next": page + 1, "last": last} if page < last else {}
        pages |= {"prev": page - 1, "first": 1} if page > 1 else {}
        links = ", ".join(
            f'<https://{host}{url.path}?{urlencode(query | {"page": number})}>; rel="{relation}"'
            for relation, number in pages.items()
        )
        shown = files[(page - 1) * size : page * size]
        return Reply(200, [file_json(file) for file in shown], {"Link": links} if links else {})

    def has_commit(self, pull: PullRequest, commit: str) -> bool:
        return commit in [pull.head_commit, *self.github.git.commits_between(pull.base_commit, pull.head_commit)]

    def check_review(self, pull: PullRequest, commit: str, event: str | None, body: str, comments: list[Json]) -> None:
        for index, comment in enumerate(comments):
            check_fields(comment, DRAFT_FIELDS, ["path", "body"])
            for name in sorted(comment.keys() - DRAFT_FIELDS.keys()):
                field = re.sub("_(.)", lambda letter: letter[1].upper(), name)
                raise refused_review(
                    "Variable $threads of type [DraftPullRequestReviewThread] was provided invalid value "
                    f"for {index}.{field} (Field is not defined on DraftPullRequestReviewThread)"
                )
        if self.github.has_pending_review(pull):
            raise refused_review(f"User {ONE_PENDING}")
        if pull.author == self.github.viewer and event in ["APPROVE", "REQUEST_CHANGES"]:
            action = "approve" if event == "APPROVE" else "request changes on"
            raise refused_review(f"Review Can not {action} your own pull request")
        if not self.has_commit(pull, commit):
            raise refused_review("The commitOID is not part of the pull request")
        if event in ["COMMENT", "REQUEST_CHANGES"] and not body.strip() and not comments:
            raise refused_review("Review You need to leave a comment indicating the requested changes.")
        if len(body) > MAX_BODY:
            raise refused_review(f"Body {TOO_LONG}")
        for comment in comments:
            if problem := body_problem(comment["body"]) or place_problem(self.github.files(pull, commit), comment):
                raise refused_review(f"Pull request review thread {problem[0].replace('_', ' ')} {problem[1]}")

    def post_review(self, pull: PullRequest, page: str, given: Json) -> Reply:
        check_fields(given, REVIEW_FIELDS, [])
        github, commit = self.github, given.get("commit_id", pull.head_commit)
        event, body, comments = given.get("event"), given.get("body", ""), given.get("comments", [])
        self.check_review(pull, commit, event, body, comments)
        review = github.add_review(pull, github.viewer, event, body, commit)
        for comment in comments:
            github.add_comment(github.add_thread(pull, commit, comment), review, comment["body"])
        reply = {
            "id": review.id,
            "node_id": review.node_id,
            "user": {"login": review.author},
            "body": body,
            "state": review.state,
            "commit_id": commit,
            "html_url": f"{page}#pullrequestreview-{review.id}",
        }
        return Reply(200, reply | ({"submitted_at": creation_time(review.id)} if event else {}))

    def thread_for(self, pull: PullRequest, given: Json) -> Thread:
        """Finds the thread that a comment replies to, or starts one."""
        if "in_reply_to" in given:
            for thread in pull.threads:
                if any(comment.id == given["in_reply_to"] for comment in thread.comments):
                    return thread
            raise refused_comment("in_reply_to", "is invalid")
        check_fields(given, {}, ["commit_id", "path"] + ([] if given.get("subject_type") == "file" else ["line"]))
        if not self.has_commit(pull, given["commit_id"]):
            raise refused_comment("commit_id", "is not part of the pull request")
        if problem := place_problem(self.github.files(pull, given["commit_id"]), given):
            raise refused_comment(f"pull_request_review_thread.{problem[0]}", problem[1])
        return self.github.add_thread(pull, given["commit_id"], given)

    def post_comment(self, pull: PullRequest, page: str, given: Json) -> Reply:
        check_fields(given, COMMENT_FIELDS, ["body"])
        if problem := body_problem(given["body"]):
            raise refused_comment(*problem)
        if self.github.has_pending_review(pull):
            raise refused_comment("user_id", ONE_PENDING, "PullRequestReview")
        thread = self.thread_for(pull, given)
        comment = self.github.add_single_comment(pull, thread, self.github.viewer, given["body"])
        reply = {
            "id": comment.id,
            "node_id": comment.node_id,
            "pull_request_review_id": comment.review.id,
            "user": {"login": comment.author},
            "body": comment.body,
            "path": thread.path,
            "subject_type": "line" if thread.line else "file",
            "original_commit_id": thread.commit,
            "created_at": creation_time(comment.id),
            "html_url": f"{page}#discussion_r{comment.id}",
        }
        return Reply(201, reply | ({"in_reply_to_id": thread.comments[0].id} if "in_reply_to" in given else {}))
