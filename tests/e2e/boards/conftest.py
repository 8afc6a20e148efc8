from support.target import TARGET, EmulatedTarget

# ".ci/jobs boards" runs these, with a cross build of the libraries under qemu-user.
collect_ignore_glob = [] if isinstance(TARGET, EmulatedTarget) else ["test_*.py"]
