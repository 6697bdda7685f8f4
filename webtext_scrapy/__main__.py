import sys

from webtext_scrapy.cli import main

sys.exit(main())
