"""The control API, with which a test sets the mock up and reads it back. It needs no token.

`/_mock/NAME` calls the method of `Control` with that name, and the JSON body gives the arguments. `state` and
`requests` are read with GET, and the others take POST. A mistake is answered with 400 and a `message`.
"""

from dataclasses import asdict, dataclass, field

from replies import Refusal
from state import GitHub, Json, PullRequest, Repository, Thread

DEFAULT_REPOSITORY = "owner/project"
SAME_REPOSITORY = ""
FAULTS = ["rate_limit", "secondary_rate_limit", "forbidden", "bad_gateway", "drop_before", "drop_after"]
THREAD_KEYS = {"path", "line", "start_line", "side", "start_side", "commit", "is_resolved", "comments"}
READERS = ["state", "requests"]
WRITERS = ["viewer", "repository", "pull", "threads", "reply", "resolve", "pending_review", "fault"]


@dataclass
class Fault:
    kind: str
    method: str | None
    contains: str
    requests_left: int


@dataclass
class Control:
    github: GitHub
    log: list[Json] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def answer(self, method: str, name: str, arguments: Json) -> object:
        if name not in (READERS if method == "GET" else WRITERS):
            raise Refusal(404, f"The mock has no control {method} {name}.")
        try:
            return getattr(self, name)(**arguments) or {}
        except (KeyError, TypeError, ValueError) as error:
            raise Refusal(400, f"{type(error).__name__}: {error}") from error

    def take_fault(self, method: str, target: str, query: str) -> str | None:
        """Counts a request against every fault that it matches, and returns the first that is due."""
        matching = [
            fault
            for fault in self.faults
            if fault.method in [None, method] and (fault.contains in target or fault.contains in query)
        ]
        for fault in matching:
            fault.requests_left -= 1
        due = next((fault for fault in matching if fault.requests_left <= 0), None)
        self.faults = [fault for fault in self.faults if fault is not due]
        return due.kind if due else None

    def known_repository(self, name: str) -> str:
        if repository := self.github.find_repository(name):
            return repository.name
        raise ValueError(f"there is no repository {name}")

    def known_pull(self, repository: str, number: int) -> PullRequest:
        if pull := self.github.find_pull(repository, number):
            return pull
        raise ValueError(f"there is no pull request {number} in {repository}")

    def known_thread(self, thread: str) -> tuple[PullRequest, Thread]:
        if found := self.github.find_thread(thread):
            return found
        raise ValueError(f"there is no thread {thread}")

    def viewer(self, login: str | None = None, token: str | None = None) -> None:
        self.github.viewer = login or self.github.viewer
        self.github.token = token or self.github.token

    def repository(self, name: str = DEFAULT_REPOSITORY, parent: str | None = None) -> None:
        self.github.repositories[name.lower()] = Repository(name, parent and self.known_repository(parent))

    def pull(
        self,
        number: int,
        head: str,
        base: str = "main",
        repository: str = DEFAULT_REPOSITORY,
        head_repository: str | None = SAME_REPOSITORY,
        title: str = "A change",
        body: str = "",
        author: str | None = "author",
        state: str = "OPEN",
    ) -> Json:
        """Every repository's branches are in the one bare repository. A null `head_repository` is a deleted fork."""
        repository = self.known_repository(repository)
        if head_repository is not None:
            head_repository = self.known_repository(head_repository or repository)
        if any(pull.number == number for pull in self.github.pulls):
            raise ValueError(f"refs/pull/{number}/head is taken")
        refs = self.github.git.refs()
        commits = refs[f"refs/heads/{head}"], refs[f"refs/heads/{base}"]
        pull = PullRequest(repository, number, title, body, author, state, head, base, head_repository, *commits)
        self.github.pulls.append(pull)
        self.github.follow_branches()
        return asdict(pull)

    def threads(self, number: int, threads: list[Json], repository: str = DEFAULT_REPOSITORY) -> Json:
        """The lines are not checked against the diff. A thread with no `line` is on the whole file."""
        pull = self.known_pull(repository, number)
        for given in threads:
            if given.keys() - THREAD_KEYS or not given["comments"]:
                raise ValueError(f"a thread needs a comment, and takes only {sorted(THREAD_KEYS)}")
        added = []
        for given in threads:
            commit = pull.head_commit
            if given.get("commit"):
                commit = self.github.git.git("rev-parse", "--verify", given["commit"]).strip()
            comments = [(comment["author"], comment["body"]) for comment in given["comments"]]
            thread = self.github.add_thread(pull, commit, given)
            thread.is_resolved = given.get("is_resolved", False)
            for author, body in comments:
                self.github.add_single_comment(pull, thread, author, body)
            added.append(asdict(thread))
        return {"threads": added}

    def reply(self, thread: str, author: str | None, body: str) -> Json:
        return asdict(self.github.add_single_comment(*self.known_thread(thread), author, body))

    def resolve(self, thread: str, is_resolved: bool = True) -> None:
        self.known_thread(thread)[1].is_resolved = is_resolved

    def pending_review(
        self, number: int, repository: str = DEFAULT_REPOSITORY, body: str = "", comments: list[Json] | None = None
    ) -> Json:
        github, pull = self.github, self.known_pull(repository, number)
        review = github.add_review(pull, github.viewer, None, body, pull.head_commit)
        for comment in comments or []:
            text = comment["body"]
            github.add_comment(github.add_thread(pull, pull.head_commit, comment), review, text)
        return asdict(review)

    def fault(self, kind: str, method: str | None = None, contains: str = "", nth: int = 1) -> None:
        """Fails the nth next request that has `contains` in its path, its query string or its GraphQL query."""
        if kind not in FAULTS:
            raise ValueError(f"a fault is one of {FAULTS}")
        self.faults.append(Fault(kind, method, contains, nth))

    def state(self) -> Json:
        return {
            "viewer": self.github.viewer,
            "repositories": [asdict(repository) for repository in self.github.repositories.values()],
            "pulls": [asdict(pull) for pull in self.github.pulls],
            "faults": [asdict(fault) for fault in self.faults],
        }

    def requests(self) -> Json:
        return {"requests": self.log}
