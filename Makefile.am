from_bindir = '"$(shell realpath -m --relative-to='$(bindir)' '$(1)')"'
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS) \
	-DTO_HELPERS=$(call from_bindir,$(pkglibexecdir)) -DTO_HEADERS=$(call from_bindir,$(includedir)) \
	-DTO_LIBRARIES=$(call from_bindir,$(pkglibdir))
AM_CFLAGS = -std=c11 $(WARNINGS) $(SANITIZERS)

# ---- bstore: everything but the command line is in libcore, which the unit tests link too ----

bin_PROGRAMS = bstore
bstore_SOURCES = src/cli/main.c
bstore_LDADD = libcli.a libcore.a $(DEPS_LIBS) -lm

noinst_LIBRARIES = libcli.a libcore.a
libcli_a_SOURCES = \
	src/cli/asv_habits.c src/cli/asv_habits.h src/cli/cmd_baseline.c src/cli/cmd_calibrate.c \
	src/cli/cmd_check.c src/cli/cmd_collect.c src/cli/cmd_compare.c src/cli/cmd_continuous.c \
	src/cli/cmd_devices.c src/cli/cmd_export.c src/cli/cmd_find.c src/cli/cmd_gate.c \
	src/cli/cmd_import.c src/cli/cmd_init.c src/cli/cmd_machine.c src/cli/cmd_merge.c \
	src/cli/cmd_preview.c src/cli/cmd_publish.c src/cli/cmd_regressions.c src/cli/cmd_rename.c \
	src/cli/cmd_rm.c src/cli/cmd_run.c src/cli/cmd_show.c src/cli/cmd_verify.c src/cli/command.c \
	src/cli/command.h src/cli/junit.c src/cli/junit.h src/cli/option_table.c \
	src/cli/option_table.h src/cli/option_values.c src/cli/option_values.h src/cli/options.c \
	src/cli/options.h src/cli/print_calibration.c src/cli/print_calibration.h \
	src/cli/print_comparison.c src/cli/print_comparison.h src/cli/print_data.c \
	src/cli/print_data.h src/cli/print_gate.c src/cli/print_gate.h src/cli/print_matrix.c \
	src/cli/print_matrix.h src/cli/print_regressions.c src/cli/print_regressions.h \
	src/cli/print_results.c src/cli/print_results.h src/cli/print_revisions.c \
	src/cli/print_revisions.h src/cli/print_run.c src/cli/print_run.h src/cli/print_store.c \
	src/cli/print_store.h src/cli/remote.c src/cli/remote.h src/cli/report.c src/cli/report.h \
	src/cli/terminal.c src/cli/terminal.h

libcore_a_SOURCES = \
	src/base/assets.h src/base/benchmark.c src/base/benchmark.h src/base/commit.c \
	src/base/commit.h src/base/common.c src/base/common.h src/base/digest.c src/base/digest.h \
	src/base/fields.c src/base/fields.h src/base/gather.c src/base/json.c src/base/json.h \
	src/base/json_parse.c src/base/note.c src/base/note.h src/base/record.c src/base/record.h \
	src/base/record_json.c src/base/record_json.h src/base/results.c src/base/results.h \
	src/base/text.c src/base/text.h src/base/timings.c src/base/timings.h src/base/units.c \
	src/base/units.h \
	src/stats/pairs.c src/stats/pairs.h src/stats/spread.c src/stats/spread.h src/stats/steps.c \
	src/stats/steps.h src/stats/stretch.c src/stats/stretch.h src/stats/student.c \
	src/stats/student.h src/stats/summary.c src/stats/summary.h src/stats/verdict.c \
	src/stats/verdict.h \
	src/formats/asv.c src/formats/asv_grid.c src/formats/asv_grid.h src/formats/csv.c \
	src/formats/csv_header.c src/formats/csv_header.h src/formats/formats.c src/formats/formats.h \
	src/formats/github_action.c src/formats/go.c src/formats/google_benchmark.c \
	src/formats/haul.c src/formats/haul.h src/formats/hyperfine.c src/formats/importer.h \
	src/formats/nvbench.c src/formats/pytest_benchmark.c src/formats/receipt.h \
	src/formats/receipt_read.c src/formats/receipt_write.c src/formats/table.c \
	src/formats/table.h src/formats/vmaf.c \
	src/host/files.c src/host/files.h src/host/git.c src/host/git.h src/host/git_tool.c \
	src/host/git_tool.h src/host/interrupt.c src/host/interrupt.h src/host/launch.h \
	src/host/machine.c src/host/machine.h src/host/noise.c src/host/noise.h src/host/place.c \
	src/host/place.h src/host/process.c src/host/process.h src/host/slot.c src/host/slot.h \
	src/host/slurm.c src/host/slurm.h src/host/worktree.c src/host/worktree.h \
	src/device/device.c src/device/device.h src/device/identity.c src/device/identity.h \
	src/device/inventory.c src/device/inventory.h src/device/lock.c src/device/lock.h \
	src/device/probe.c src/device/probe.h src/device/selector.c src/device/selector.h \
	store/commits.c store/migrate.c store/notes.c store/open.c store/read.c store/recall.c \
	store/scan.c store/scan.h store/sql.c store/sql.h store/store.h store/write.c \
	src/work/across.c src/work/across.h src/work/asv_config.c src/work/asv_config.h \
	src/work/bands.c src/work/bands.h src/work/baseline.c src/work/baseline.h \
	src/work/baseline_file.c src/work/baseline_file.h src/work/baseline_foreign.c \
	src/work/batch.c src/work/batch.h src/work/bout.c src/work/bout.h src/work/build.c \
	src/work/build.h src/work/calibrate.c src/work/calibrate.h src/work/choice.c \
	src/work/choice.h src/work/cluster.c src/work/cluster.h src/work/compare.c src/work/compare.h \
	src/work/compare_json.c src/work/compare_json.h src/work/config.c src/work/config.h \
	src/work/continuous.c src/work/continuous.h src/work/crew.c src/work/crew.h \
	src/work/declaration.c src/work/declaration.h src/work/driver.h src/work/driver_command.c \
	src/work/driver_harness.c src/work/driver_program.c src/work/entries.c src/work/entries.h \
	src/work/events.c src/work/events.h src/work/events_json.c src/work/export.c \
	src/work/export.h src/work/filing.c src/work/filing.h src/work/filter.c src/work/filter.h \
	src/work/find.c src/work/find.h src/work/gate.c src/work/gate.h src/work/harness.c \
	src/work/harness.h src/work/history.c src/work/history.h src/work/import.c src/work/import.h \
	src/work/import_files.c src/work/import_files.h src/work/invocation.c src/work/invocation.h \
	src/work/job.c src/work/job.h src/work/journal.c src/work/journal.h src/work/judge.c \
	src/work/judge.h src/work/lane.c src/work/lane.h src/work/lineage.c src/work/lineage.h \
	src/work/measure.c src/work/measure.h src/work/merge.c src/work/merge.h src/work/observer.h \
	src/work/pairing.c src/work/pairing.h src/work/placeholders.c src/work/placeholders.h \
	src/work/plan.c src/work/plan.h src/work/project.c src/work/project.h src/work/provenance.c \
	src/work/provenance.h src/work/recall.c src/work/recall.h src/work/recording.c \
	src/work/recording.h src/work/regressions.c src/work/regressions.h src/work/rescue.c \
	src/work/rescue.h src/work/round.c src/work/round.h src/work/row.c src/work/row.h \
	src/work/runner.c src/work/runner.h src/work/series.c src/work/series.h src/work/shifts.c \
	src/work/shifts.h src/work/snapshot.c src/work/snapshot.h src/work/spool.c src/work/spool.h \
	src/work/starter.c src/work/starter.h src/work/station.c src/work/station.h \
	src/work/subject.c src/work/subject.h src/work/suite.c src/work/suite.h \
	src/work/suite_check.c src/work/suite_check.h src/work/survey.c src/work/survey.h \
	src/work/tally.c src/work/tally.h src/work/target.c src/work/target.h src/work/tend.c \
	src/work/tend.h src/work/timeline.c src/work/timeline.h src/work/tree.c src/work/tree.h \
	src/work/verify.c src/work/verify.h src/work/worker.c src/work/worker.h \
	publish/edition.c publish/edition.h publish/folder.c publish/folder.h publish/news.c \
	publish/news.h publish/overview.c publish/overview.h publish/redact.c publish/redact.h \
	publish/runs.c publish/runs.h publish/sheets.c publish/sheets.h publish/site.c publish/site.h
nodist_libcore_a_SOURCES = assets.c

ASSET_FILES = \
	store/schema.sql templates/ci/github/benchmarks-gate.yml \
	templates/ci/github/benchmarks-history.yml templates/init/bench/sum.c \
	templates/init/bstore.json templates/site/css/colours.css templates/site/css/figures.css \
	templates/site/css/page.css templates/site/icon.svg templates/site/index.html \
	templates/site/js/address.js templates/site/js/benchmark.js templates/site/js/chart.js \
	templates/site/js/compare.js templates/site/js/controls.js templates/site/js/coverage.js \
	templates/site/js/data.js templates/site/js/dom.js templates/site/js/download.js \
	templates/site/js/events.js templates/site/js/judge.js templates/site/js/labels.js \
	templates/site/js/lines.js templates/site/js/main.js templates/site/js/match.js \
	templates/site/js/overview.js templates/site/js/plots.js templates/site/js/point.js \
	templates/site/js/ratios.js templates/site/js/runs.js templates/site/js/statistics.js \
	templates/site/js/table.js templates/site/js/units.js templates/site/js/verdict.js \
	templates/site/vendor/chart-licence.txt templates/site/vendor/chart.js \
	templates/site/vendor/color-licence.txt templates/site/vendor/zoom-licence.txt \
	templates/site/vendor/zoom.js \
	benchmarks/Makefile benchmarks/bstore.json benchmarks/kernels/elementwise.c \
	benchmarks/kernels/linalg.c benchmarks/kernels/overheads.c benchmarks/kernels/portable.h \
	benchmarks/kernels/random.c benchmarks/kernels/workloads.c benchmarks/suite/code.c \
	benchmarks/suite/elementwise.c benchmarks/suite/linalg.c benchmarks/suite/overheads.c \
	benchmarks/suite/random.c benchmarks/suite/suite.c benchmarks/suite/suite.h \
	benchmarks/suite/workloads.c benchmarks/suite/xz-level

assets.c: $(ASSET_FILES:%=$(srcdir)/%) scripts/embed Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $(srcdir) $(ASSET_FILES) >$@.tmp && mv $@.tmp $@

# ---- The launcher: never sanitized, since a child's peak memory starts from its parent's ----

pkglibexec_PROGRAMS = bstore-launch
bstore_launch_SOURCES = src/host/launch_main.c
bstore_launch_CFLAGS = -std=c11 $(WARNINGS)
bstore_launch_LDADD =

# ---- The server of `bstore preview` ----

pkglibexec_PROGRAMS += bstore-preview
bstore_preview_SOURCES = publish/preview_main.c
bstore_preview_LDADD = -lcivetweb

# ---- The worker for asv's suites, which runs in the user's Python ----

workerdir = $(pkglibexecdir)
dist_worker_DATA = src/python/bstore_asv_worker.py

# ---- libbstore, which benchmarks link ----

lib_LIBRARIES = libbstore.a
include_HEADERS = src/lib/bstore.h
libbstore_a_SOURCES = \
	src/lib/cell.c src/lib/check.c src/lib/cuda_driver.h src/lib/declare.c src/lib/device.c \
	src/lib/device.h src/lib/internal.h src/lib/kernels.c src/lib/nvml.c src/lib/nvml.h \
	src/lib/runtime.c src/lib/runtime.h src/lib/runtime_cpu.c src/lib/runtime_cuda.c \
	src/lib/same_cpu.h src/lib/standalone.c src/lib/stopwatch.c src/lib/support.c src/lib/wire.c src/lib/wire.h \
	src/lib/worker.c
if HAVE_LEVEL_ZERO
libbstore_a_SOURCES += src/lib/runtime_level_zero.c
endif
if HAVE_OPENCL
libbstore_a_SOURCES += src/lib/runtime_opencl.c
endif
libbstore_a_CFLAGS = $(AM_CFLAGS) -fPIC

# The same objects as a shared library. Its interface only grows, so its name stays.
shareddir = $(libdir)
shared_PROGRAMS = libbstore.so.1
libbstore_so_1_SOURCES =
libbstore_so_1_LDFLAGS = -shared -Wl,-soname,libbstore.so.1
libbstore_so_1_LDADD = $(libbstore_a_OBJECTS) -lm
libbstore_so_1_DEPENDENCIES = $(libbstore_a_OBJECTS)

# BSTORE_LIBDIR is pkglibdir, where -lbstore finds the static library alone.
install-data-hook:
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(LN_S) -f ../libbstore.a '$(DESTDIR)$(pkglibdir)/libbstore.a'
	$(LN_S) -f libbstore.so.1 '$(DESTDIR)$(libdir)/libbstore.so'
uninstall-hook:
	rm -f '$(DESTDIR)$(pkglibdir)/libbstore.a' '$(DESTDIR)$(libdir)/libbstore.so'

pkglibexec_PROGRAMS += bstore-probe
bstore_probe_SOURCES = src/lib/probe_main.c
bstore_probe_LDADD = libbstore.a -lm

# The build tree serves as an installation: benchmarks find the header in its include/.
all-local: include/bstore.h bstore_asv_worker.py
bstore_asv_worker.py: src/python/bstore_asv_worker.py
	$(AM_V_GEN)cp $< $@
include/bstore.h: src/lib/bstore.h
	$(AM_V_GEN)$(MKDIR_P) include && cp $< $@

# ---- The manual, the completion, and the files of pkg-config and CMake ----

nobase_dist_doc_DATA = README.md \
	docs/architecture.md docs/asv.md docs/benchmark.png docs/bstore.schema.json docs/ci.md \
	docs/config.md docs/development.md docs/devices.md docs/formats.md docs/gate.md \
	docs/importing.md docs/install.md docs/library.md docs/output.md docs/overview.png \
	docs/performance.md docs/receipt.schema.json docs/regressions.md docs/running.md \
	docs/site.md docs/slurm.md docs/statistics.md docs/store.md docs/suite.md \
	benchmarks/examples/cuda.cu benchmarks/examples/level_zero.c benchmarks/examples/opencl.c \
	benchmarks/examples/scale.cuh templates/ci/github-baseline.yml templates/ci/gitlab-paired.yml

completiondir = $(datadir)/bash-completion/completions
pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/bstore
nodist_man_MANS = packaging/bstore.1
completion_DATA = packaging/bstore
pkgconfig_DATA = packaging/bstore.pc
cmake_DATA = packaging/bstore-config.cmake packaging/bstore-config-version.cmake

noinst_PROGRAMS = bstore-reference
bstore_reference_SOURCES = src/cli/reference_main.c
bstore_reference_LDADD = $(bstore_LDADD)

FILL = $(MKDIR_P) packaging && sed -e 's|@VERSION[@]|$(VERSION)|' -e 's|@prefix[@]|$(prefix)|' \
	-e 's|@libdir[@]|$(libdir:$(prefix)/%=$${prefix}/%)|' -e 's|@docdir[@]|$(docdir)|' \
	-e 's|@includedir[@]|$(includedir:$(prefix)/%=$${prefix}/%)|' \
	-e "s|@includedir_from_libdir[@]|$$(realpath -m --relative-to='$(libdir)' '$(includedir)')|"
FILL_COMMANDS = $(FILL) -e '/@COMMANDS[@]/{r $(@F).commands' -e 'd;}' $< >$@ && rm $(@F).commands
$(pkgconfig_DATA) $(cmake_DATA): %: %.in Makefile
	$(AM_V_GEN)$(FILL) $< >$@
packaging/bstore.1: packaging/bstore.1.in bstore-reference Makefile
	$(AM_V_GEN)./bstore-reference man >$(@F).commands && $(FILL_COMMANDS)
packaging/bstore: packaging/completion.bash.in bstore-reference
	$(AM_V_GEN)./bstore-reference bash >$(@F).commands && $(FILL_COMMANDS)

# ---- Tests: each prints TAP ----

TESTS = $(BROWSER_TESTS)
TEST_EXTENSIONS = .bats .mjs
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(TAP_DRIVER)
BATS_LOG_DRIVER = $(TAP_DRIVER)
BATS_LOG_COMPILER = bats --tap
MJS_LOG_DRIVER = $(TAP_DRIVER)
MJS_LOG_COMPILER = node --test-reporter=tap
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=tap BUILD='$(abs_builddir)' \
	CC='$(CC) $(SANITIZERS)' CXX='c++ $(SANITIZERS)' G_SLICE=always-malloc;

check_PROGRAMS = tests/sample-suite
tests_sample_suite_SOURCES = tests/doubles/sample_suite.c
tests_sample_suite_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src/lib
tests_sample_suite_LDADD = libbstore.a -lm

# Test drivers, which workers load in place of real ones.
DRIVER_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -fPIC
check_PROGRAMS += tests/device-suite tests/drivers/libcuda.so.1 tests/drivers/libnvidia-ml.so.1
tests_device_suite_SOURCES = tests/doubles/device_suite.c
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

if HAVE_BATS
TESTS += tests/cli/survival.bats tests/cli/install.bats \
	tests/cli/level_zero.bats tests/cli/opencl.bats tests/cli/cuda.bats \
	tests/cli/devices.bats tests/cli/across.bats tests/cli/programs.bats tests/cli/usage.bats tests/cli/compare.bats \
	tests/cli/continuous.bats tests/cli/gate.bats tests/cli/baseline.bats tests/cli/revisions.bats \
	tests/cli/calibrate.bats tests/cli/commands.bats tests/cli/recording.bats tests/cli/publish.bats \
	tests/cli/asv_suites.bats tests/cli/public_files.bats tests/cli/import_asv.bats tests/cli/import_tools.bats \
	tests/cli/import_tables.bats tests/cli/harnesses.bats tests/cli/receipts.bats tests/cli/tending.bats \
	tests/cli/regressions.bats tests/cli/find.bats tests/cli/slurm.bats tests/cli/fleets.bats \
	tests/cli/limits.bats tests/cli/frozen.bats tests/cli/manual.bats
endif

if HAVE_BROWSER
BROWSER_TESTS = tests/site/views.mjs tests/site/verdicts.mjs
endif

if HAVE_CMOCKA
LDADD = libcore.a $(DEPS_LIBS) $(CMOCKA_LIBS) -lm
UNIT_TESTS = tests/unit/base tests/unit/host tests/unit/plan tests/unit/stats tests/unit/simulations \
	tests/unit/steps tests/unit/migrations tests/fuzz/replay
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)
endif

# scripts/fuzz builds the fuzzer, with clang. Any compiler replays what it has found.
FUZZ_TARGETS = tests/fuzz/files.c tests/fuzz/fuzz.c tests/fuzz/fuzz.h tests/fuzz/request.c \
	tests/fuzz/worker.c
EXTRA_PROGRAMS = tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer_main.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = $(tests_fuzz_replay_LDADD)
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(FUZZ_TARGETS)
tests_fuzz_replay_LDADD = libcore.a libbstore.a $(DEPS_LIBS) -lm

CLEANFILES = assets.c include/bstore.h bstore_asv_worker.py $(EXTRA_PROGRAMS) $(nodist_man_MANS) \
	$(completion_DATA) $(pkgconfig_DATA) $(cmake_DATA)
clean-local:
	rm -rf tests/pocl-cache

# Not whole folders, which would take along what the build has in its own of those names.
TEST_FILES = cli/*.bats cli/*.bash cli/*.py site/*.mjs trials/*.py doubles/*.c doubles/*.cc \
	doubles/*.cl doubles/*.txt doubles/*-worker doubles/report doubles/fake-nvbench doubles/asv_suite/*.py
EXTRA_DIST = $(ASSET_FILES) build-aux/configure LICENSE debian scripts \
	packaging/bstore.1.in packaging/bstore.pc.in packaging/bstore-config.cmake.in \
	packaging/bstore-config-version.cmake.in packaging/completion.bash.in \
	benchmarks/scale benchmarks/speed benchmarks/verdicts \
	tests/frozen tests/fuzz/cases tests/unit/unit.h $(wildcard $(TEST_FILES:%=$(srcdir)/tests/%)) \
	.clang-format .clang-tidy .prettierrc eslint.config.mjs package.json package-lock.json \
	publish/chart.d.ts pyproject.toml tsconfig.json
