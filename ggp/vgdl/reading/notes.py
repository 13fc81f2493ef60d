"""`Notes`: what is found to be wrong with one file, as it is read."""

import contextlib
from collections.abc import Iterator

from ggp.core.source import Position, Problem, Source, SourceError, SourceLimitError, error, warning

_MOST_ERRORS = 100


class Notes:
    """The errors and warnings of one file. Reading goes on after a faulty line, so that a check can list them all."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._errors = set[Problem]()
        self._warnings = set[Problem]()

    @property
    def problems(self) -> list[Problem]:
        return sorted(self._errors | self._warnings)

    def warn(self, position: Position, message: str) -> None:
        self._warnings.add(warning(position, message))

    def past_limit(self, position: Position, message: str) -> SourceLimitError:
        return SourceLimitError(self.source, error(position, message))

    @contextlib.contextmanager
    def going_on(self) -> Iterator[None]:
        """Note the fault of a block, and go on after it. Past a limit there is no going on."""
        try:
            yield
        except SourceError as failure:
            self._errors.add(failure.problem)
            if isinstance(failure, SourceLimitError) or len(self._errors) >= _MOST_ERRORS:
                raise

    @contextlib.contextmanager
    def stopping_after(self) -> Iterator[None]:
        """Do a stage of the reading, and then raise the first error if there has been any."""
        with self.going_on():
            yield
        if self._errors:
            raise SourceError(self.source, min(self._errors))
