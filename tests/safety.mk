# The long safety runs: fuzzing and the soak.
