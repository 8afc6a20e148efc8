#!/bin/sh
# How the traces beside it were made. Never make them again: they stand for those that users keep.
set -eu
cc -g -shared -fPIC -o plugin.so plugin.c
# shellcheck disable=SC2046 # one word for each flag
cc -g -o program program.c $(pkg-config --cflags --libs lttng-ust-callstack lttng-ust)
for form in user id names modules; do
	lttng-callstack record --stacks "$form" --depth 24 --max-size 1M -o "$form" -- ./program
done
tar --owner=0 --group=0 --numeric-owner --sort=name -cJf traces.tar.xz user id names modules
