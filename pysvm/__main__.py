"""``python -m pysvm`` is the ``pysvm`` command."""

import sys

from pysvm.cli import main

sys.exit(main())
