"""How much input is accepted. docs/importing.md lists the same figures."""

MEGABYTE = 2**20

FILE_BYTES = 4096 * MEGABYTE  # A file that is read as a stream, or all that an archive unpacks to.
WHOLE_FILE_BYTES = 256 * MEGABYTE  # JSON, PDF, Word, Excel: their parsers hold the whole file.
PAGE_BYTES = 16 * MEGABYTE  # HTML, Markdown, text and feeds.

# Prose packs to about a quarter, and the most repetitive XML to about a thirtieth.
UNPACK_RATIO = 100
UNPACK_ALLOWANCE_BYTES = 64 * MEGABYTE
ARCHIVE_DEPTH = 3
ARCHIVE_MEMBERS = 200_000

LINE_CHARACTERS = 16_000_000  # Holds the longest text with every character written as \uXXXX.
TEXT_CHARACTERS = 2_000_000
FRONT_MATTER_CHARACTERS = 100_000
HTML_TAGS = 200_000
HTML_DEPTH = 200
PDF_PAGES = 5000
FIELD_CHARACTERS = {"id": 500, "title": 500, "url": 2000, "category": 200, "credit": 5000}
