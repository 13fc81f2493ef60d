"""Factories that take their time in a worker."""

import time

from ggp.hosting.factories import BuiltInFactory


class Compiler(BuiltInFactory):
    def load_kernels(self):
        time.sleep(6)


class Hanger(BuiltInFactory):
    def create(self):
        time.sleep(3600)
