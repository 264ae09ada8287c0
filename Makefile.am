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
libcli_a_SOURCES =
libcore_a_SOURCES =
nodist_libcore_a_SOURCES = assets.c

# Each folder lists its own sources.
include src/base/local.mk
include src/model/local.mk
include src/stats/local.mk
include src/host/local.mk
include store/local.mk
include src/formats/local.mk
include src/device/local.mk
include src/config/local.mk
include src/project/local.mk
include src/worker/local.mk
include src/instruments/local.mk
include src/kinds/local.mk
include src/suite/local.mk
include src/manage/local.mk
include src/measure/local.mk
include src/compare/local.mk
include src/slurm/local.mk
include src/history/local.mk
include src/workflow/local.mk
include publish/local.mk
include src/cli/options/local.mk
include src/cli/output/local.mk
include src/cli/commands/local.mk

ASSET_FILES = \
	store/schema.sql templates/ci/github/benchmarks-gate.yml \
	templates/ci/github/benchmarks-history.yml templates/init/bench/sum.c \
	templates/init/bstore.json templates/ci/github/benchmarks-comment.yml \
	templates/ci/gitlab/benchmarks.gitlab-ci.yml \
	templates/harnesses/criterion/bstore.json \
	templates/harnesses/go/bstore.json \
	templates/harnesses/jmh-gradle/bstore.json \
	templates/harnesses/jmh-maven/bstore.json \
	templates/harnesses/libtest/bstore.json \
	templates/harnesses/pytest-benchmark/bstore.json \
	templates/harnesses/vitest/bstore.json \
	templates/site/css/colours.css templates/site/css/figures.css templates/site/css/flame.css \
	templates/site/css/overview.css templates/site/css/page.css templates/site/flame.html \
	templates/site/icon.svg templates/site/index.html templates/site/js/benchmark_panels.js \
	templates/site/js/change_groups.js templates/site/js/chart.js templates/site/js/chart_zoom.js \
	templates/site/js/commit_axis.js templates/site/js/comparison_summary.js \
	templates/site/js/comparison_table.js templates/site/js/controls.js \
	templates/site/js/curve_pages.js templates/site/js/data.js templates/site/js/dom.js \
	templates/site/js/download.js templates/site/js/flame_graph.js \
	templates/site/js/flame_page.js templates/site/js/flame_tree.js templates/site/js/heat_map.js \
	templates/site/js/judge.js templates/site/js/labels.js templates/site/js/latest_results.js \
	templates/site/js/like_with_like.js templates/site/js/main.js templates/site/js/match.js \
	templates/site/js/noise_history.js templates/site/js/pairs.js templates/site/js/plots.js \
	templates/site/js/point_details.js templates/site/js/recorded.js \
	templates/site/js/regression_cards.js templates/site/js/relative_values.js \
	templates/site/js/results.js templates/site/js/revisions.js templates/site/js/row_noise.js \
	templates/site/js/run_shift.js templates/site/js/run_variance.js templates/site/js/runs.js \
	templates/site/js/series.js templates/site/js/statistics.js templates/site/js/suite_change.js \
	templates/site/js/suite_index.js templates/site/js/table.js templates/site/js/theme.js \
	templates/site/js/units.js templates/site/js/url.js templates/site/js/verdict.js \
	templates/site/js/view_benchmark.js templates/site/js/view_compare.js \
	templates/site/js/view_coverage.js templates/site/js/view_overview.js \
	templates/site/js/view_profile.js templates/site/js/view_regressions.js \
	templates/site/js/view_roofline.js \
	templates/site/js/visited_views.js templates/site/js/warnings.js \
	templates/site/vendor/chart-licence.txt templates/site/vendor/chart.js \
	templates/site/vendor/color-licence.txt \
	benchmarks/Makefile benchmarks/bstore.json benchmarks/kernels/elementwise.c \
	benchmarks/kernels/linalg.c benchmarks/kernels/overheads.c benchmarks/kernels/portable.h \
	benchmarks/kernels/random.c benchmarks/kernels/workloads.c benchmarks/suite/code.c \
	benchmarks/suite/elementwise.c benchmarks/suite/linalg.c benchmarks/suite/overheads.c \
	benchmarks/suite/random.c benchmarks/suite/suite.c benchmarks/suite/suite.h \
	benchmarks/suite/workloads.c benchmarks/suite/xz-level \
	benchmarks/kernels/compile benchmarks/kernels/peaks.c benchmarks/suite/peaks.c benchmarks/peaks.json

assets.c: $(ASSET_FILES:%=$(srcdir)/%) scripts/embed Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $(srcdir) $(ASSET_FILES) >$@.tmp && mv $@.tmp $@

# ---- The launcher: never sanitized, since a child's peak memory starts from its parent's ----

pkglibexec_PROGRAMS = bstore-launch
bstore_launch_SOURCES = src/host/launch_main.c src/host/supervisor.c src/host/supervisor.h
bstore_launch_CFLAGS = -std=c11 $(WARNINGS)
bstore_launch_LDADD =

# ---- The wrapper that opens hardware counters ----

pkglibexec_PROGRAMS += bstore-count
bstore_count_SOURCES = src/instruments/count_main.c
bstore_count_CFLAGS = -std=c11 $(WARNINGS)
bstore_count_LDADD =

# ---- The server of `bstore preview` ----

pkglibexec_PROGRAMS += bstore-preview
bstore_preview_SOURCES = publish/preview_main.c
bstore_preview_LDADD = -lcivetweb

# ---- The worker for asv's suites, which runs in the user's Python ----

workerdir = $(pkglibexecdir)
dist_worker_DATA = src/worker/bstore_asv_worker.py src/worker/bstore_asv_fork.py \
	src/worker/bstore_asv_round.py src/worker/bstore_asv_suite.py \
	src/worker/bstore_build_requires.py src/worker/bstore_regions.py src/worker/bstore_wire.py
WORKER_FILES = $(dist_worker_DATA:src/worker/%=%)

# It loads the controls, the marks for profilers and the supervisor of forks from this library,
# which is never sanitized, since Python is not.
pkglibexec_PROGRAMS += bstore-controls.so
bstore_controls_so_SOURCES = src/lib/controls.c src/lib/region.c src/host/supervisor.c
bstore_controls_so_CFLAGS = -std=c11 $(WARNINGS) -fPIC -DCONTROLS_ARE_SHARED
bstore_controls_so_LDFLAGS = -shared
bstore_controls_so_LDADD =

# ---- libbstore, which benchmarks link ----

include src/lib/local.mk

# The build tree serves as an installation: benchmarks find the header in its include/.
all-local: include/bstore.h $(WORKER_FILES)
$(WORKER_FILES): $(dist_worker_DATA)
	$(AM_V_GEN)cp -f $(srcdir)/src/worker/$@ $@
include/bstore.h: src/lib/bstore.h
	$(AM_V_GEN)$(MKDIR_P) include && cp $< $@

# ---- The manual, the completion, and the files of pkg-config and CMake ----

nobase_dist_doc_DATA = README.md \
	docs/architecture.md docs/asv.md docs/benchmark.png docs/bstore.schema.json docs/ci.md \
	docs/config.md docs/development.md docs/devices.md docs/formats.md docs/gate.md docs/git.md \
	docs/importing.md docs/install.md docs/library.md docs/output.md docs/overview.png \
	docs/performance.md docs/receipt.schema.json docs/regressions.md docs/running.md \
	docs/sampling.md docs/site.md docs/slurm.md docs/statistics.md docs/store.md docs/suite.md \
	docs/python-devices.md docs/python-environments.md docs/python-suites.md \
	docs/profiling.md docs/flame-graph.png docs/glossary.md docs/troubleshooting.md docs/tutorial.md \
	benchmarks/examples/cuda.cu benchmarks/examples/level_zero.c benchmarks/examples/opencl.c \
	benchmarks/examples/hip.hip benchmarks/examples/sycl.cpp docs/roofline.md docs/roofline.png \
	benchmarks/examples/scale.cuh templates/ci/github-baseline.yml action.yml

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

# ---- Tests ----

include tests/local.mk

# `make distcheck DEMO=COMMAND` also runs that command while bstore is installed. CI runs
# scripts/demo in this way, so that the demo needs no build of its own.
installcheck-local:
	$(if $(DEMO),env -u MAKEFLAGS -u MFLAGS BSTORE_BINDIR='$(bindir)' $(DEMO))

CLEANFILES = assets.c include/bstore.h $(WORKER_FILES) $(EXTRA_PROGRAMS) $(nodist_man_MANS) \
	$(completion_DATA) $(pkgconfig_DATA) $(cmake_DATA)

EXTRA_DIST = $(ASSET_FILES) build-aux/configure LICENSE debian scripts \
	packaging/bstore.1.in packaging/bstore.pc.in packaging/bstore-config.cmake.in \
	packaging/bstore-config-version.cmake.in packaging/completion.bash.in \
	benchmarks/scale/beside_asv.py benchmarks/scale/costs.py benchmarks/scale/history.py \
	benchmarks/scale/pages.mjs benchmarks/scale/python_suites.py benchmarks/scale/run benchmarks/scale/suites.py \
	benchmarks/explain benchmarks/speed benchmarks/steps benchmarks/verdicts \
	$(TEST_DIST) \
	.clang-format .clang-tidy .prettierrc eslint.config.mjs package.json package-lock.json \
	templates/site/types/chart.d.ts pyproject.toml tsconfig.json
