"""Prints what the runner must know of an interpreter: its version, program and folders."""

import site
import sys

print(".".join(map(str, sys.version_info[:3])))
print(sys.executable)
print(sys.prefix, sys.base_prefix, site.getusersitepackages(), *site.getsitepackages(), sep="\n")
