#!/bin/sh
# How the traces beside it were made. Never make them again: they stand for those that users keep.
set -eu
here=$(dirname "$0")
cc -g -shared -fPIC -o plugin.so "$here/../format1/plugin.c"
# shellcheck disable=SC2046 # one word for each flag
cc -g -o program "$here/../format1/program.c" $(pkg-config --cflags --libs lttng-ust-callstack lttng-ust)
lttng-callstack record --depth 24 --max-size 4M -o packed -- ./program
lttng-callstack record --sample 1 --depth 24 --max-size 4M -o sampled -- ./program
tar --owner=0 --group=0 --numeric-owner --sort=name -cJf traces.tar.xz packed sampled
