"""The class board: finished runs that students have posted, as the server scored them."""

import threading
from typing import NamedTuple

from core.errors import InputError
from playground.runs.job import Job
from playground.runs.visitor import Visitor

MAX_NICKNAME = 24
POSTS_EACH = 3


class Post(NamedTuple):
    visitor: int
    job: str
    nickname: str
    accuracy: float
    parameters: int
    steps: int
    settings: str


class Board:
    def __init__(self) -> None:
        self.posts: tuple[Post, ...] = ()
        """Oldest first."""
        self._lock = threading.Lock()

    @property
    def ranking(self) -> list[Post]:
        """By accuracy. Of equals, the smaller network is ahead, and then the shorter run."""
        return sorted(self.posts, key=lambda post: (-post.accuracy, post.parameters, post.steps))

    def nickname(self, visitor: Visitor) -> str:
        return next((post.nickname for post in self.posts if post.visitor == visitor.number), "")

    def post(self, visitor: Visitor, job: Job, nickname: str, fingerprint: str) -> None:
        """Each student has one nickname and their latest few posts."""
        nickname = " ".join("".join(filter(str.isprintable, nickname)).split())
        if not 1 <= len(nickname) <= MAX_NICKNAME:
            raise InputError(f"Choose a nickname of 1 to {MAX_NICKNAME} characters.")
        if not can_post(job, fingerprint):
            raise InputError(
                "Only a run that was trained here on MNIST, to its end, can be posted."
            )
        run = job.run
        settings = {"layers": run.experiment.layers} | run.experiment.as_text()
        new = Post(
            visitor.number,
            job.id,
            nickname,
            run.validation.accuracy,
            run.architecture.parameter_count,
            run.step,
            " ".join(f"{name}={value}" for name, value in settings.items()),
        )
        with self._lock:
            others = [post for post in self.posts if post.visitor != visitor.number]
            if nickname.casefold() in {post.nickname.casefold() for post in others}:
                raise InputError(f"Somebody else is called {nickname}. Choose another nickname.")
            own = [p for p in self.posts if p.visitor == visitor.number and p.job != job.id]
            own = [post._replace(nickname=nickname) for post in [*own, new][-POSTS_EACH:]]
            self.posts = (*others, *own)

    def clear(self) -> None:
        with self._lock:
            self.posts = ()


def can_post(job: Job, fingerprint: str) -> bool:
    """A file could claim any score, or have learned the validation digits by heart."""
    run = job.run
    return job.began_here and run.status == "finished" and run.source.fingerprint == fingerprint
