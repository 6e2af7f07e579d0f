import sys

from samesense.cli.main import main

sys.exit(main())
