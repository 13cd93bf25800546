"""A table's job, as the reports give it."""

from monitor.model import text
from monitor.model.job import Job


def job_line(job: Job) -> str:
    parts = [job.name, job.state.lower()]
    if job.checkpoints and not job.has_ended:
        interval = job.checkpoints.interval
        parts.append(f"a checkpoint every {text.duration(interval)}" if interval else "checkpoints off")
    return ", ".join(parts)
