"""Where a run stands, in one line."""

from html import escape

from playground.runs.job import Job


def run_status(job: Job) -> str:
    run = job.run
    facts = [f"Step <b>{run.step:,}</b> of {run.total_steps:,}"]
    if run.validation_accuracy is not None and run.status != "diverged":
        facts.append(f"Validation <b>{run.validation_accuracy:.1%}</b>")
    if run.test_accuracy is not None:
        facts.append(f"Test accuracy <b>{run.test_accuracy:.2%}</b>")
    elif run.status == "diverged":
        facts.append("<b>Diverged</b>")
    else:
        epoch = run.step * run.experiment.batch_size / run.source.train_count
        facts.insert(1, f"Epoch <b>{epoch:.1f}</b>")
    return status_line(job, facts)


def status_line(job: Job, facts: list[str]) -> str:
    """`facts` are HTML. Data other than MNIST is named in front of them."""
    if job.run.source.name != "MNIST":
        facts = [escape(job.run.source.name), *facts]
    return f'<div class="status">{"".join(f"<span>{fact}</span>" for fact in facts)}</div>'
