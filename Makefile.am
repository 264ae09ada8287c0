AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS) \
	-DPKGLIBEXECDIR='"$(pkglibexecdir)"' -DINCLUDEDIR='"$(includedir)"' -DLIBDIR='"$(libdir)"'
AM_CFLAGS = -std=c11 $(WARNINGS) $(SANITIZERS)
LDADD = libcore.a $(DEPS_LIBS) -lm

# ---- bstore: everything but the command line is in libcore, which the unit tests link too ----

noinst_LIBRARIES = libcore.a
libcore_a_SOURCES = \
	src/base/assets.h src/base/benchmark.c src/base/benchmark.h src/base/commit.c \
	src/base/commit.h src/base/common.c src/base/common.h src/base/fields.c src/base/fields.h \
	src/base/json.c src/base/json.h src/base/json_parse.c src/base/record.c src/base/record.h \
	src/base/record_json.c src/base/record_json.h src/base/results.c src/base/results.h \
	src/base/text.c src/base/text.h src/base/units.c src/base/units.h \
	src/stats/student.c src/stats/student.h src/stats/summary.c src/stats/summary.h \
	src/stats/verdict.c src/stats/verdict.h \
	src/host/files.c src/host/files.h src/host/git.c src/host/git.h src/host/interrupt.c \
	src/host/interrupt.h src/host/launch.h src/host/machine.c src/host/machine.h \
	src/host/place.c src/host/place.h src/host/process.c src/host/process.h \
	src/device/cpu.c src/device/device.c src/device/device.h \
	store/commits.c store/open.c store/read.c store/sql.c store/sql.h store/store.h \
	store/write.c \
	src/work/compare.c src/work/compare.h src/work/config.c src/work/config.h \
	src/work/declaration.c src/work/declaration.h src/work/driver.h src/work/driver_command.c \
	src/work/driver_program.c src/work/filter.c src/work/filter.h src/work/job.c \
	src/work/job.h src/work/journal.c src/work/journal.h src/work/measure.c src/work/measure.h \
	src/work/observer.h src/work/placeholders.c src/work/placeholders.h src/work/plan.c \
	src/work/plan.h src/work/project.c src/work/project.h src/work/provenance.c \
	src/work/provenance.h src/work/round.c src/work/round.h src/work/row.c src/work/row.h \
	src/work/runner.c src/work/runner.h src/work/snapshot.c src/work/snapshot.h \
	src/work/subject.c src/work/subject.h src/work/suite.c src/work/suite.h src/work/survey.c \
	src/work/survey.h src/work/tally.c src/work/tally.h src/work/worker.c src/work/worker.h
nodist_libcore_a_SOURCES = assets.c

ASSET_FILES = \
	store/schema.sql

assets.c: $(ASSET_FILES) scripts/embed Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $(srcdir) $(ASSET_FILES) >$@.tmp && mv $@.tmp $@

# ---- The launcher: never sanitized, since a child's peak memory starts from its parent's ----

pkglibexec_PROGRAMS = bstore-launch
bstore_launch_SOURCES = src/host/launch_main.c
bstore_launch_CFLAGS = -std=c11 $(WARNINGS)
bstore_launch_LDADD =

# ---- libbstore, which benchmarks link ----

lib_LIBRARIES = libbstore.a
include_HEADERS = src/lib/bstore.h
libbstore_a_SOURCES = \
	src/lib/check.c src/lib/declare.c src/lib/internal.h src/lib/loop.c src/lib/standalone.c \
	src/lib/support.c src/lib/wire.c src/lib/wire.h src/lib/worker.c
libbstore_a_CFLAGS = $(AM_CFLAGS) -fPIC

# The build tree serves as an installation: benchmarks find the header in its include/.
all-local: include/bstore.h
include/bstore.h: src/lib/bstore.h
	$(AM_V_GEN)$(MKDIR_P) include && cp $< $@

CLEANFILES = assets.c include/bstore.h
EXTRA_DIST = $(ASSET_FILES) LICENSE scripts
