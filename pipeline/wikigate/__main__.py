import sys

from wikigate.cli.main import main

sys.exit(main())
