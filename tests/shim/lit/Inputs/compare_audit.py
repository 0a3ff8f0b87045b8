"""Usage: compare_audit.py SOURCE REPORT. Fails unless REPORT says what SOURCE's comments expect."""

import json
import sys
from collections import Counter
from pathlib import Path

source, report = (Path(argument).resolve() for argument in sys.argv[1:])

expected: Counter[tuple[str, int, str]] = Counter()
for number, line in enumerate(source.read_text().splitlines(), 1):
    for claim in filter(None, line.partition("// reports: ")[2].split(", ")):
        count, operation = claim.split()
        expected[str(source), number, operation] = int(count)

reported: Counter[tuple[str, int, str]] = Counter()
for finding in map(json.loads, report.read_text().splitlines()):
    reported[finding["file"], finding["line"], finding["operation"]] += finding["count"]

if reported != expected:
    sys.exit(f"missing: {dict(expected - reported)}\nunexpected: {dict(reported - expected)}")
