# The folders behind view and report.
ANALYSIS_COMMANDS =
ANALYSIS_LINK =
