"""Factories that take their time in a worker."""

import os
import time

from ggp.hosting.factories import BuiltInFactory

SECONDS_TO_BOOT = 15 if os.name == "nt" else 4


class Compiler(BuiltInFactory):
    def load_kernels(self):
        time.sleep(SECONDS_TO_BOOT + 2)


class Hanger(BuiltInFactory):
    def create(self):
        time.sleep(3600)
