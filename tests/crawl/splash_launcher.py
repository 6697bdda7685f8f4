"""Run Splash 3.5 on Debian's Python and Qt, which are newer than it is."""

import json
import sys

import lupa.lua52
from PyQt5.QtCore import QTimer

sys.modules["lupa"] = lupa.lua52
loads, start = json.loads, QTimer.start
json.loads = lambda *args, encoding=None, **kwargs: loads(*args, **kwargs)
QTimer.start = lambda timer, *milliseconds: start(timer, *map(int, milliseconds))

from splash.server import main  # noqa: E402

main()
