"""On PYTHONPATH, this makes Python believe that libzbar is not installed."""

import ctypes.util

_find_library = ctypes.util.find_library
ctypes.util.find_library = lambda name: None if "zbar" in name else _find_library(name)
