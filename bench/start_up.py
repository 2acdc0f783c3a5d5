"""How long the import takes."""

import re
import subprocess
import sys

from timing import duration


def import_seconds():
    command = [sys.executable, "-X", "importtime", "-c", "import sklearn, pysvm"]
    logs = [
        subprocess.run(command, capture_output=True, text=True, check=True).stderr for _ in range(5)
    ]
    return min(int(re.search(r"(\d+) \| pysvm\n", log)[1]) for log in logs) / 1e6


if __name__ == "__main__":
    print(f"import pysvm, after sklearn: {duration(import_seconds())}")
