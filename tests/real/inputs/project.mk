# A small build, whose commands make runs without a shell.
both.o: leaky.o robot.o
	ld -r -z muldefs -o $@ $^
	cksum $@

%.o: %.c
	cc -c -o $@ $<
