"""`python -m regplane` is the regplane command."""

import sys

from regplane.components.hosts.cli import main

sys.exit(main())
