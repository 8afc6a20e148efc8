from support.target import TARGET

# On another machine, ".ci/jobs aarch64" runs these under an emulator.
collect_ignore_glob = [] if TARGET.machine == "aarch64" else ["test_*.py"]
