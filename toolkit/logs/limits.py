"""The limits on a log. docs/logs.md states each one."""

MAX_BYTES = 1_000_000_000  # of one file, unpacked
MAX_COLUMNS = 2_000
MAX_CELL_LENGTH = 131_072  # the csv module's own limit
MAX_ACTIONS = 256  # in one action column
MAX_TEXT_VALUES = 1_000  # in one input
