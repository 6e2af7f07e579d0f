"""What the service accepts. The command reads this without the `serve` extra."""

# Two texts of the greatest length fit, however JSON spells their characters.
MAX_BODY_BYTES = 5_000_000
#: Large bodies that may be held at once, by their total size.
MAX_HELD_BYTES = 64_000_000
#: For a request's headers to arrive, and then for its body.
HEADER_SECONDS, BODY_SECONDS = 30, 30
MAX_PAIRS = 1_000
MAX_DIFF_SENTENCES = 5_000
#: Of a file to diff: its text, its markup once unpacked, and its pages.
MAX_FILE_CHARACTERS, MAX_UNPACKED_BYTES, MAX_PAGES = 1_000_000, 20_000_000, 500
#: Of a claim or an answer, and of all its references together. A judge is slow.
MAX_CHECKED_CHARACTERS = 20_000
MAX_ALIASES, MAX_ALIAS_CHARACTERS = 1_000, 200
#: Small requests that may be waiting or in work.
DEFAULT_QUEUE = 128
