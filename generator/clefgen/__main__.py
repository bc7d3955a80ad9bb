import sys

from clefgen.cli import main

sys.exit(main())
