"""Many cases at once: a table of teeth to a table of diagnoses, scored where the answers are known."""

from dss.batch.run import Summary, run_batch

__all__ = ["Summary", "run_batch"]
