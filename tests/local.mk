# The rules of `make check`. Every test prints its results in the Test Anything Protocol (TAP).

TESTS = $(BROWSER_TESTS)
TEST_EXTENSIONS = .bats .mjs
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(TAP_DRIVER)
BATS_LOG_DRIVER = $(TAP_DRIVER)
BATS_LOG_COMPILER = bats --tap
MJS_LOG_DRIVER = $(TAP_DRIVER)
MJS_LOG_COMPILER = node --test-reporter=tap
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=tap BUILD='$(abs_builddir)' \
	CC='$(CC) $(SANITIZERS)' CXX='c++ $(SANITIZERS)' G_SLICE=always-malloc OTHER_LOGS='$(OTHER_LOGS)';

# pages.bats reads the logs of the other command-line tests, so it runs after them.
OTHER_LOGS = $(filter-out %/pages.log,$(filter tests/cli/%,$(TEST_LOGS)))
tests/cli/pages.log: $(OTHER_LOGS)

check_PROGRAMS = tests/sample-suite
tests_sample_suite_SOURCES = tests/doubles/sample_suite.c tests/doubles/scripted_clock.c
tests_sample_suite_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src/lib
tests_sample_suite_LDADD = libbstore.a -lm

# Workers load these doubles in place of NVIDIA's and AMD's libraries.
DRIVER_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-unused-parameter -fPIC
check_PROGRAMS += tests/device-suite tests/drivers/libcuda.so.1 tests/drivers/libnvidia-ml.so.1 \
	tests/drivers/libamdhip64.so.6 tests/drivers/librocm_smi64.so.1
tests_device_suite_SOURCES = tests/doubles/device_suite.c tests/doubles/scripted_clock.c \
	tests/doubles/fake_cudart.c
tests_device_suite_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src/lib
tests_device_suite_LDADD = libbstore.a -lm
tests_drivers_libcuda_so_1_SOURCES = tests/doubles/fake_cuda.c
tests_drivers_libcuda_so_1_CFLAGS = $(DRIVER_CFLAGS)
tests_drivers_libcuda_so_1_LDFLAGS = -shared
tests_drivers_libcuda_so_1_LDADD =
tests_drivers_libnvidia_ml_so_1_SOURCES = tests/doubles/fake_nvml.c
tests_drivers_libnvidia_ml_so_1_CFLAGS = $(DRIVER_CFLAGS)
tests_drivers_libnvidia_ml_so_1_LDFLAGS = -shared
tests_drivers_libnvidia_ml_so_1_LDADD =
tests_drivers_libamdhip64_so_6_SOURCES = tests/doubles/fake_hip.c
tests_drivers_libamdhip64_so_6_CFLAGS = $(DRIVER_CFLAGS)
tests_drivers_libamdhip64_so_6_LDFLAGS = -shared
tests_drivers_libamdhip64_so_6_LDADD =
tests_drivers_librocm_smi64_so_1_SOURCES = tests/doubles/fake_rocm_smi.c
tests_drivers_librocm_smi64_so_1_CFLAGS = $(DRIVER_CFLAGS)
tests_drivers_librocm_smi64_so_1_LDFLAGS = -shared
tests_drivers_librocm_smi64_so_1_LDADD =

if HAVE_BATS
TESTS += tests/cli/survival.bats tests/cli/install.bats tests/cli/tutorial.bats \
	tests/cli/level_zero.bats tests/cli/opencl.bats tests/cli/cuda.bats tests/cli/hip.bats \
	tests/cli/rates.bats tests/cli/implausible.bats tests/cli/axes.bats tests/cli/suite.bats \
	tests/cli/devices.bats tests/cli/across.bats tests/cli/programs.bats tests/cli/usage.bats tests/cli/compare.bats \
	tests/cli/continuous.bats tests/cli/gate.bats tests/cli/baseline.bats tests/cli/revisions.bats \
	tests/cli/calibrate.bats tests/cli/commands.bats tests/cli/recording.bats tests/cli/publish.bats \
	tests/cli/asv_environments.bats tests/cli/asv_habits.bats \
	tests/cli/asv_suites.bats tests/cli/public_files.bats tests/cli/import_asv.bats tests/cli/import_tools.bats \
	tests/cli/import_tables.bats tests/cli/harnesses.bats tests/cli/receipts.bats tests/cli/rm_rename.bats \
	tests/cli/regressions.bats tests/cli/find.bats tests/cli/slurm.bats tests/cli/shards.bats \
	tests/cli/sampling.bats tests/cli/settle.bats tests/cli/paired_history.bats \
	tests/cli/limits.bats tests/cli/frozen.bats tests/cli/manual.bats tests/cli/sanitizers.bats \
	tests/cli/git.bats tests/cli/checkout_changes.bats tests/cli/current_results.bats \
	tests/cli/skip_existing.bats tests/cli/branches.bats tests/cli/verify.bats tests/cli/prune.bats \
	tests/cli/explain.bats tests/cli/counts.bats tests/cli/profiles.bats \
	tests/cli/layers.bats tests/cli/pages.bats tests/cli/import_formats.bats \
	tests/cli/import_misreading.bats tests/cli/any_harness.bats
endif

if HAVE_NODE
TESTS += tests/site/twin_rules.mjs
endif

if HAVE_BROWSER
BROWSER_TESTS = tests/site/views.mjs tests/site/verdicts.mjs tests/site/profiles.mjs \
	tests/site/differential.mjs tests/site/untidy.mjs tests/site/roofline.mjs
endif

if HAVE_CMOCKA
LDADD = libcore.a $(DEPS_LIBS) $(CMOCKA_LIBS) -lm
UNIT_TESTS = tests/unit/base tests/unit/host tests/unit/plan tests/unit/stats tests/unit/simulations \
	tests/unit/steps tests/unit/migrations tests/unit/recent tests/unit/schedule tests/unit/stopping_rule \
	tests/unit/gate tests/unit/bisect tests/unit/twin_rules tests/unit/undisturbed \
	tests/unit/suite_stats tests/unit/profiles tests/fuzz/replay
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)

# These tests measure scripted benchmarks. The mock also takes the place of libcore's clock.
MOCK_EXECUTOR = tests/doubles/mock_executor.c tests/doubles/mock_executor.h
tests_unit_schedule_SOURCES = tests/unit/schedule.c $(MOCK_EXECUTOR)
tests_unit_gate_SOURCES = tests/unit/gate.c $(MOCK_EXECUTOR)
tests_unit_bisect_SOURCES = tests/unit/bisect.c $(MOCK_EXECUTOR)
tests_unit_simulations_SOURCES = tests/unit/simulations.c $(MOCK_EXECUTOR)
endif

# Only scripts/fuzz builds the fuzzer, which needs clang. Any compiler can replay the saved inputs.
FUZZ_TARGETS = tests/fuzz/files.c tests/fuzz/fuzz.c tests/fuzz/fuzz.h tests/fuzz/request.c \
	tests/fuzz/profilers.c tests/fuzz/worker.c
EXTRA_PROGRAMS = tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer_main.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = $(tests_fuzz_replay_LDADD)
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(FUZZ_TARGETS)
tests_fuzz_replay_LDADD = libcore.a libbstore.a $(DEPS_LIBS) -lm

clean-local:
	rm -rf tests/pocl-cache

# These are patterns because a whole folder would also bring along what the build wrote into it.
TEST_FILES = cli/*.bats cli/*.bash cli/*.py site/*.mjs stress/*.py doubles/*.c doubles/*.h doubles/*.cc \
	doubles/*.cl doubles/*.txt doubles/*-worker doubles/report doubles/gh doubles/fake-nvbench doubles/*.py doubles/asv_suite/*.py
TEST_DIST = tests/frozen tests/fuzz/cases tests/twin_rules.json tests/unit/unit.h \
	$(wildcard $(TEST_FILES:%=$(srcdir)/tests/%))

# benchmarks/scale/run builds this.
EXTRA_PROGRAMS += scale-year
scale_year_SOURCES = benchmarks/scale/year.c
scale_year_LDADD = libcore.a $(DEPS_LIBS) -lm
