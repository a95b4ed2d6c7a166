"""The largest input that mteval reads. docs/formats.md states these."""

MAX_FILE_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_SETTINGS_BYTES = 2**20
MAX_LINE_CHARACTERS = 100_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000
