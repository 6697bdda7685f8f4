"""Stage 2: build one lxml tree and index it as flat arrays."""
