"""What `radixlab compare` runs."""

import sys

from analysis.compare import main
from analysis.errors import exit_status

if __name__ == "__main__":
    sys.exit(exit_status("radixlab compare", main))
