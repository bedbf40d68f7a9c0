import sys

from pyramid_race_cli.main import main

sys.exit(main())
