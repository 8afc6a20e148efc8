EXTRA_DIST += doc/examples doc/trace-format.md
