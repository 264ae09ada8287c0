# The unit tests that measure scripted benchmarks. The mock also replaces libcore's clock.
if HAVE_CMOCKA
UNIT_TESTS += tests/unit/schedule tests/unit/stopping_rule tests/unit/gate tests/unit/bisect
MOCK_EXECUTOR = tests/doubles/mock_executor.c tests/doubles/mock_executor.h
tests_unit_schedule_SOURCES = tests/unit/schedule.c $(MOCK_EXECUTOR)
tests_unit_gate_SOURCES = tests/unit/gate.c $(MOCK_EXECUTOR)
tests_unit_bisect_SOURCES = tests/unit/bisect.c $(MOCK_EXECUTOR)
tests_unit_simulations_SOURCES = tests/unit/simulations.c $(MOCK_EXECUTOR)
endif
