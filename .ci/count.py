"""count.py JUNIT_XML [STEP=STATUS...]: prints the closing line of CI, and exits 1 if anything failed."""

import sys
from pathlib import Path
from xml.etree import ElementTree

SKIPPED = "77"  # as for Meson's tests


def main(report: Path, statuses: dict[str, str]) -> int:
    cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    failed = sum(case.find("failure") is not None or case.find("error") is not None for case in cases)
    skipped = sum(case.find("skipped") is not None for case in cases)
    passed = len(cases) - failed - skipped
    skipped_steps = [step for step, status in statuses.items() if status == SKIPPED]
    failed_steps = [step for step, status in statuses.items() if status not in ("0", SKIPPED)]
    for word, steps in (("Skipped:", skipped_steps), ("Failed:", failed_steps)):
        if steps:
            print(word, *steps)
    # A step that fails counts once. So does the test step when no test is to blame, as in a broken build.
    failed += sum(step != "tests" or not failed for step in failed_steps)
    print(f"{passed} passed, {failed} failed, {skipped + len(skipped_steps)} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), dict(step.split("=") for step in sys.argv[2:])))
