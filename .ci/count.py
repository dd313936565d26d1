"""count.py JUNIT_XML [FAILED_STEP...]: prints the closing line of CI, and exits 1 if anything failed."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def main(report: Path, failed_steps: list[str]) -> int:
    cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    failed = sum(case.find("failure") is not None or case.find("error") is not None for case in cases)
    skipped = sum(case.find("skipped") is not None for case in cases)
    passed = len(cases) - failed - skipped
    # A linter that fails counts once. So does the test step when no test is to blame, as in a broken build.
    failed += sum(step != "tests" or not failed for step in failed_steps)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
