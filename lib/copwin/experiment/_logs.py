"""Where the lines of the logger `copwin` go: what was read, warnings and errors."""

import logging

LOGGER = logging.getLogger("copwin")


class _Line(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "warning: " * (record.levelno == logging.WARNING) + super().format(record)


def log_to(handler: logging.Handler, level: int = logging.INFO) -> None:
    """Give `handler` each distinct line once, however many runs read the same file."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        if record.name != LOGGER.name and record.levelno < logging.WARNING:
            return False  # The loggers below report progress.
        count = len(seen)
        seen.add(record.getMessage())
        return len(seen) > count

    handler.addFilter(is_new)
    handler.setFormatter(_Line())
    handler.setLevel(level)
    LOGGER.addHandler(handler)
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False
