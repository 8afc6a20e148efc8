noinst_LTLIBRARIES += libunwinder.la
libunwinder_la_SOURCES = $(UNWINDER_FILES)
libunwinder_la_CFLAGS = $(IN_PROCESS_CFLAGS)

UNWINDER_FILES = \
	src/unwind/arch.h \
	src/unwind/arch/aarch64.h src/unwind/arch/generic.h src/unwind/arch/x86_64.h \
	src/unwind/cfi.h src/unwind/cfi_expression.c src/unwind/cfi_row.c src/unwind/cfi_table.c \
	src/unwind/libunwind.c src/unwind/libunwind.h \
	src/unwind/module.c src/unwind/module.h src/unwind/module_find.c \
	src/unwind/module_permanent.c \
	src/unwind/readable.c src/unwind/readable.h \
	src/unwind/rule.c src/unwind/rule.h \
	src/unwind/walk.h src/unwind/walk_modules.c
if NATIVE_WALKER
UNWINDER_FILES += \
	src/unwind/arch/aarch64.c \
	src/unwind/recall.c src/unwind/recall.h \
	src/unwind/shape.h src/unwind/shape_find.c src/unwind/shape_keep.c \
	src/unwind/shape_index.c src/unwind/shape_index.h src/unwind/shape_table.h \
	src/unwind/step.c src/unwind/step.h \
	src/unwind/walk.c src/unwind/walker.c
endif
