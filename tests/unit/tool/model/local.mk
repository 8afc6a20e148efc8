# SPDX-License-Identifier: MIT
UNIT_TESTS += tests/unit/tool/model/block_table.test
tests_unit_tool_model_block_table_test_SOURCES = tests/unit/tool/model/block_table.c
tests_unit_tool_model_block_table_test_LDADD = $(MODEL_LIBS) $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/model/ledger.test
tests_unit_tool_model_ledger_test_SOURCES = tests/unit/tool/model/ledger.c
tests_unit_tool_model_ledger_test_LDADD = $(MODEL_LIBS) $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/model/module_map.test
tests_unit_tool_model_module_map_test_SOURCES = tests/unit/tool/model/module_map.c
tests_unit_tool_model_module_map_test_LDADD = $(MODEL_LIBS) $(UNIT_LIBS)

UNIT_TESTS += tests/unit/tool/model/spelling.test
tests_unit_tool_model_spelling_test_SOURCES = tests/unit/tool/model/spelling.c
tests_unit_tool_model_spelling_test_LDADD = $(MODEL_LIBS) $(UNIT_LIBS)
