"""What `radixlab report` runs."""

import sys

from analysis.errors import exit_status
from analysis.report import main

if __name__ == "__main__":
    sys.exit(exit_status("radixlab report", main))
