"""What the readers refuse. A crew of 10,000 tasks stays well inside all of these."""

MAX_SOURCE_BYTES = 16 * 1024 * 1024
MAX_NESTING = 32
# Words, strings and punctuation in one source.
MAX_TOKENS = 1_000_000
# Characters that the YAML aliases of one crew may add.
MAX_ALIAS_EXPANSION = 16 * 1024 * 1024
MAX_SYNTAX_ERRORS = 20
MAX_FAULTS = 1000
MAX_SQL_CHARACTERS = 20_000
# Levels of a query's tree: each AND in a row of them is one.
MAX_SQL_DEPTH = 100
# Nodes of a query's tree, once each alias is replaced by what it stands for.
MAX_SQL_NODES = 10_000
