"""What `radixlab compare` runs."""

import sys

from analysis.process import run

if __name__ == "__main__":
    sys.exit(run("compare"))
