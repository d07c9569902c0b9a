"""Time dss and its peers on the same work. Fails if any answers disagree; a missed target is only marked."""

import argparse
import sys
import traceback

from benchmarks.measure import ROOT
from benchmarks.report import plot, table, write_page
from benchmarks.topics import RESULTS, TOPICS, latest, measure

PAGE = ROOT / "docs" / "performance.md"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"default: all of {', '.join(TOPICS)}")
    parser.add_argument("--write", action="store_true", help="put each topic's latest rows in docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        parser.error(f"unknown topic {unknown.pop()}; expected one of: {', '.join(TOPICS)}")

    rows, failed = [], []
    for topic in options.topics or TOPICS:
        try:
            found = measure(topic)
        except Exception:
            traceback.print_exc()
            failed.append(topic)
        else:
            print(f"\n{TOPICS[topic]}\n\n{table(found)}", flush=True)
            rows += found
    if rows:
        plot(rows, RESULTS / "plot.png")
        print(f"\nMissed: {sum(not row.met for row in rows if not row.skipped)}. Plot: {RESULTS / 'plot.png'}")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    if options.write:
        sections = {title: latest(topic) for topic, title in TOPICS.items()}
        write_page(PAGE, sections)
        plot([row for section in sections.values() for row in section], PAGE.with_suffix(".png"))


main()
