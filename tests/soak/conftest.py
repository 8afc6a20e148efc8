from support.recording import tool  # noqa: F401
