"""What the Lessons page has in hand for a visitor: a lesson, its settings, and its results."""

from weakref import WeakKeyDictionary

from playground.lessons.base import Finding, Lesson
from playground.lessons.catalogue import lesson_named, lesson_of, lessons
from playground.runs.job import Job
from playground.server import lab
from playground.widgets.session import note, remember, visitor

_findings: WeakKeyDictionary[Job, Finding] = WeakKeyDictionary()


def current_lesson() -> Lesson:
    """Each lesson keeps its own settings."""
    name = note("lesson", next(iter(lessons())))
    return note(f"lesson_settings_{name}", lesson_named(name))


def change(lesson: Lesson) -> None:
    visitor().notes.update({"lesson": lesson.name, f"lesson_settings_{lesson.name}": lesson})


def choose(name: str) -> None:
    """Turn to a lesson, and to the visitor's last try at it."""
    remember("lesson", name)
    tries = [job for job in visitor().of_kind("lesson") if job.plan.name == name]
    show_job(tries[-1] if tries else None)


def follow(query: dict[str, str]) -> None:
    if lesson := lesson_of(query):
        change(lesson)
        tries = [job for job in visitor().of_kind("lesson") if job.plan == lesson]
        show_job(tries[-1] if tries else None)


def job_on_show() -> Job | None:
    """Its `plan` is its `Lesson`. One that another page has put on show brings its settings."""
    job = visitor().job(note("lesson_job", None))
    if job and note("lesson_job_seen", None) != job.id:
        change(job.plan)
        show_job(job)
    return job


def show_job(job: Job | None) -> None:
    visitor().notes.update(lesson_job=job and job.id, lesson_job_seen=job and job.id)


def start(lesson: Lesson) -> Job:
    experiments, names = lesson.experiments(), list(lesson.lineup) * lesson.seeds()
    job = lab().start(
        visitor(),
        experiments,
        lab().mnist,
        kind="lesson",
        name=lesson.title,
        names=[f"{name}, seed {e.seed}" for name, e in zip(names, experiments, strict=True)],
        plan=lesson,
        together=lesson.together,
    )
    show_job(job)
    return job


def finding_of(job: Job) -> Finding:
    """Of a job that is over. It is worked out once, and goes when the job does."""
    if job not in _findings:
        _findings[job] = job.plan.finding(job.runs, lab().mnist)
    return _findings[job]


def run_now(lesson: Lesson) -> None:
    """For a lesson that trains nothing."""
    remember(f"lesson_finding_{lesson.name}", (lesson, lesson.finding((), lab().mnist)))


def instant_finding(lesson: Lesson) -> Finding | None:
    """None until the lesson has been run. From then on it follows the settings."""
    key = f"lesson_finding_{lesson.name}"
    if key not in visitor().notes:
        return None
    if visitor().notes[key][0] != lesson:
        run_now(lesson)
    finding: Finding = visitor().notes[key][1]
    return finding
