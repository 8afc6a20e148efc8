#!/bin/sh
# How the traces beside it were made: by hand, with LTTng 2.16's defaults, under build-aux/in-platform newest.
# Never make them again: they stand for those that users keep.
set -eu
here=$(dirname "$0")
cc -g -shared -fPIC -o plugin.so "$here/../format1/plugin.c"
# shellcheck disable=SC2046 # one word for each flag
cc -g -o program "$here/../format1/program.c" $(pkg-config --cflags --libs lttng-ust-callstack lttng-ust)

# Usage: start SESSION FORM [OPTION OF CREATE...]
start() {
	name=$1 form=$2
	shift 2
	lttng create "$name" --output "$PWD/$name" "$@"
	lttng enable-event -u 'lttng_ust_libc:*,lttng_ust_callstack*,lttng_ust_tracef:*,lttng_ust_statedump:*'
	lttng add-context -u -t vpid -t vtid -t procname -t "\$app.callstack:${form}_24"
	lttng start
}

run() {
	LD_PRELOAD='liblttng-ust-fork.so liblttng-ust-libc-wrapper.so liblttng-ust-callstack.so' ./program
}

for form in user id names modules; do
	start $form $form && run && lttng destroy
done
start rotated id && run && lttng rotate && run && lttng destroy
start snapshots user --snapshot && run && lttng snapshot record && run && lttng snapshot record
lttng destroy
start ctf18 id --trace-format=ctf-1.8 && run && lttng destroy
tar --owner=0 --group=0 --numeric-owner --sort=name -cJf traces.tar.xz \
	user id names modules rotated snapshots ctf18
