# The folders behind record and doctor.
RECORDING_COMMANDS =
RECORDING_LINK =
