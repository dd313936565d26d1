"""What `radixlab report` runs."""

import sys

from analysis.process import run

if __name__ == "__main__":
    sys.exit(run("report"))
