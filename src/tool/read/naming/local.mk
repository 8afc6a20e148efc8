# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libnaming.la
libnaming_la_SOURCES = src/tool/read/naming/trace_namer.c src/tool/read/naming/trace_namer.h
