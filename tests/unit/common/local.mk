# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/common/base/cursor.test
tests_unit_common_base_cursor_test_SOURCES = tests/unit/common/base/cursor.c
tests_unit_common_base_cursor_test_LDADD = $(UNIT_LIBS)

UNIT_TESTS += tests/unit/common/base/hash.test
tests_unit_common_base_hash_test_SOURCES = tests/unit/common/base/hash.c
tests_unit_common_base_hash_test_LDADD = $(UNIT_LIBS)

UNIT_TESTS += tests/unit/common/format/context_name.test
tests_unit_common_format_context_name_test_SOURCES = tests/unit/common/format/context_name.c
tests_unit_common_format_context_name_test_LDADD = libformat.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/common/format/decode.test
tests_unit_common_format_decode_test_SOURCES = tests/unit/common/format/decode.c
tests_unit_common_format_decode_test_LDADD = libformat.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/common/format/encode.test
tests_unit_common_format_encode_test_SOURCES = tests/unit/common/format/encode.c
tests_unit_common_format_encode_test_LDADD = libformat.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/common/system/word_cache.test
tests_unit_common_system_word_cache_test_SOURCES = tests/unit/common/system/word_cache.c
tests_unit_common_system_word_cache_test_LDADD = -lpthread $(UNIT_LIBS)
