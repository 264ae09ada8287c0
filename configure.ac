AC_INIT([bstore], [1.0.0])
AC_CONFIG_SRCDIR([src/lib/bstore.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_LN_S
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB

# The workflows of `bstore init --ci` install bstore from here. An address with a user's name in it
# may hold a password, and is not taken.
AC_ARG_VAR([SOURCE_URL], [the address of bstore's git repository; by default the origin of this clone])
AS_IF([test -z "$SOURCE_URL" && test -e "$srcdir/.git"],
      [SOURCE_URL=`git -C "$srcdir" remote get-url origin 2>/dev/null | grep '^https://[[^@]]*$'`])
AC_DEFINE_UNQUOTED([SOURCE_URL], ["$SOURCE_URL"], [The address of bstore's git repository.])

PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.74 sqlite3 >= 3.35 libcjson nettle libdeflate])
AC_CHECK_HEADER([civetweb.h], [], [AC_MSG_ERROR([CivetWeb is missing; on Debian, install libcivetweb-dev])])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

# Device runtimes are opened with dlopen. CUDA and HIP need nothing to build, and the others their
# headers.
AC_DEFUN([BSTORE_BACKEND], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave this back end out])], [], [with_$2=yes])
    AS_IF([test "$with_$2" != no], [AC_CHECK_HEADER([$4], [], [with_$2=no])])
    AS_IF([test "$with_$2" != no], [AC_DEFINE([$3], [1])])
    AM_CONDITIONAL([$3], [test "$with_$2" != no])])
BSTORE_BACKEND([opencl], [opencl], [HAVE_OPENCL], [CL/cl.h])
BSTORE_BACKEND([level-zero], [level_zero], [HAVE_LEVEL_ZERO], [level_zero/ze_api.h])

AC_CHECK_PROG([have_bats], [bats], [yes], [no])
AM_CONDITIONAL([HAVE_BATS], [test "$have_bats" = yes])
dnl The site's scripts need Array.prototype.toSorted, which came with Node.js 20.
AM_CONDITIONAL([HAVE_NODE], [node -e '@<:@@:>@.toSorted()' 2>/dev/null])
AC_CHECK_PROG([have_browser], [chromium], [yes], [no])
AS_IF([test ! -d "$srcdir/node_modules/playwright-core"], [have_browser=no])
AM_CONDITIONAL([HAVE_BROWSER], [test "$have_browser" = yes])

WARNINGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes"
WARNINGS="$WARNINGS -Wno-format-nonliteral"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])],
              [], [enable_werror=no])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])],
              [], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" = yes],
      [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([bstore $PACKAGE_VERSION

  prefix:                 $prefix
  compiler:               $CC $CFLAGS
  back end cuda:          yes
  back end hip:           yes
  back end level_zero:    $with_level_zero
  back end opencl:        $with_opencl
  warnings as errors:     $enable_werror
  sanitizers:             $enable_sanitizers
  unit tests (cmocka):    $have_cmocka
  command tests (bats):   $have_bats
  site tests (Chromium):  $have_browser
])

dnl autoreconf and Automake's rules always write Autoconf's output to ./configure, which here is a
dnl wrapper that git tracks. For them, the output is therefore the wrapper's own text: Autoconf has
dnl already printed the first line, sed prints the rest, and the exit discards the full script.
m4_ifndef([BSTORE_FULL_CONFIGURE], [m4_syscmd([sed 1d configure])m4_exit([0])])
