"""Numbers for the facts or moves of a game that has no list of them in advance."""

import threading


class Numbering:
    """Numbers for texts, in the order in which they are met. Threads may share it."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._numbers: dict[str, int] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Numbering"], tuple[()]]:
        """A copy starts afresh, since numbers never leave their process."""
        return Numbering, ()

    def number(self, text: str) -> int:
        if text not in self._numbers:
            with self._lock:
                if text not in self._numbers:
                    self.texts.append(text)
                    self._numbers[text] = len(self.texts) - 1
        return self._numbers[text]
