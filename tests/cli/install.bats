#!/usr/bin/env bats
# Tests what `make install` gives from the release tarball, after the source has been deleted and the
# prefix moved. The tarball is built without any device toolkit, and by clang where that is installed.
load helpers

PREFIX=$BATS_FILE_TMPDIR/moved
PATH=$PREFIX/bin:$PATH

setup_file() {
    unset MAKEFLAGS MFLAGS CXX
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$BUILD" dist
    tar -xf "$BUILD/$(bstore --version | tr ' ' -).tar.gz"
    mv bstore-* source && cd source || return
    find . ! -type d -printf '%P\n' | sort >../packed
    shown install.md prefix.sh >install.sh
    # A tarball must build without the tools that generated its configure script.
    mkdir ../failing && for tool in aclocal automake autoconf; do ln -s /bin/false ../failing/$tool; done
    PATH=$PWD/../failing:$PATH CC=$(command -v clang || echo cc) CFLAGS=-O0 enable_werror=yes \
        with_opencl=no with_level_zero=no HOME=$BATS_FILE_TMPDIR bash -e install.sh >/dev/null
    make -s install DESTDIR="$PWD/../staged"
    make -s uninstall DESTDIR="$PWD/../staged"
    cd .. && rm -r source && mv .local moved
}

# Runs this build of the starter benchmark, which must pass its check.
measures() {
    echo "{\"benchmarks\": [{\"program\": \"$1\"}]}" >bstore.json
    expect 0 run --quick
    prints validated
}

@test "an installed bstore measures, compares and publishes" {
    equal "$(command -v bstore)" "$PREFIX/bin/bstore"
    export CC=cc
    bstore init
    record && record
    expect 0 compare HEAD~ HEAD
    prints "sum n=1000"
    expect 0 publish
    [[ -s .bstore/html/index.html ]]
    lacks "$(ldd .bstore/bin/sum)" libbstore
}

@test "it writes the device suite, which runs and leaves the checkout clean" {
    CC=cc NVCC='' HIPCC='' LLVM_SPIRV='' CFLAGS=-O0 follow suite.md
    equal "$(grep -c ' time .* validated' "$HOME/follow.log")" 11
    equal "$(git status --porcelain)" ""
}

@test "the tarball has all that git has, and beside it only what Autoconf and Automake write" {
    [[ -e $TOP/.git ]] || skip "not a clone"
    git -C "$TOP" ls-files --cached --others --exclude-standard ':!.ci' ':!.gitignore' | sort >tracked
    grep -vE '^(Makefile.in|aclocal.m4|build-aux/.*)$' "$BATS_FILE_TMPDIR/packed" | diff tracked -
}

# Enters a copy of the files that git has or would add, as a new clone would have them.
fresh_clone() {
    [[ -e $TOP/.git ]] || skip "not a clone"
    git -C "$TOP" ls-files -z --cached --others --exclude-standard | tar -C "$TOP" --null -T - -cf - | tar -xmf -
    commit
    unset MAKEFLAGS MFLAGS CC
}

set_version() {
    sleep 1 # Some file systems keep whole seconds, and the change must be newer than what was generated.
    sed -i "/^AC_INIT/s/\\[[0-9.]*\\]/[$1]/" configure.ac
}

@test "a clone configures with no step before it, stays clean, and follows a change to configure.ac" {
    fresh_clone
    ./configure --quiet --prefix="$HOME/prefix"
    make -s install-includeHEADERS
    [[ -s $HOME/prefix/include/bstore.h ]]
    equal "$(git status --porcelain)" ""
    set_version 99 && make -s Makefile
    grep -qx 'VERSION = 99' Makefile
    equal "$(git status --porcelain)" " M configure.ac"
}

@test "autoreconf changes no tracked file, and a separate build folder follows what it regenerates" {
    fresh_clone
    autoreconf --force --install
    equal "$(git status --porcelain)" ""
    mkdir build && (cd build && ../configure --quiet)
    set_version 98 && autoreconf
    make -s -C build Makefile
    grep -qx 'VERSION = 98' build/Makefile
    equal "$(git status --porcelain)" " M configure.ac"
}

@test "uninstall leaves no file" {
    equal "$(find "$BATS_FILE_TMPDIR/staged" ! -type d)" ""
}

@test "the shared library exports what bstore.h declares, and the static one only bstore's names" {
    declared=$(cc -E -P "$PREFIX/include/bstore.h" | grep -v '^\(typedef\|static\| \)' | grep -o 'bstore_[a-z0-9_]*(' | tr -d '(' | sort)
    equal "$(nm -D --defined-only --format=just-symbols "$PREFIX/lib/libbstore.so" | sort)" "$declared"
    equal "$(nm -g --defined-only --format=just-symbols "$PREFIX/lib/libbstore.a" | grep -v '^bstore_')" ""
}

@test "pkg-config builds an outside project, shared and static" {
    bstore init
    export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    read -ra static < <(pkg-config --define-prefix --cflags --libs --static bstore)
    shown install.md pkg-config.sh | sed 's/pkg-config/& --define-prefix/' | LD_RUN_PATH=$PREFIX/lib bash -e
    cc -O2 bench/sum.c -Wl,-Bstatic "${static[@]/#-lm/-Wl,-Bdynamic,-lm}" -o static
    contains "$(ldd sum)" "$PREFIX/lib/libbstore.so.1"
    lacks "$(ldd static)" libbstore
    measures sum && measures static
}

@test "CMake builds an outside project, shared and static" {
    command -v cmake >/dev/null || skip "no CMake"
    bstore init
    lists=$(shown install.md CMakeLists.txt)
    cat >CMakeLists.txt <<END
$lists
add_executable(static bench/sum.c)
target_link_libraries(static bstore::static)
find_package(bstore 99 QUIET)
if(bstore_FOUND)
  message(FATAL_ERROR "a later version was found")
endif()
END
    CC=cc cmake -S . -B out -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_BUILD_TYPE=Release && cmake --build out
    contains "$(ldd out/sum)" "$PREFIX/lib/libbstore.so.1"
    lacks "$(ldd out/static)" libbstore
    measures out/sum && measures out/static
}

@test "the man page is valid, and has each command's options and examples" {
    command -v mandoc >/dev/null || skip "no mandoc"
    mandoc -T lint -W warning "$PREFIX/share/man/man1/bstore.1"
    page=$(mandoc -T ascii -O width=200 "$PREFIX/share/man/man1/bstore.1" | sed 's/.\x08//g')
    for command in $(bstore --help | awk '/^  [a-z]/ { print $1 }'); do
        section=$(sed -n "/^   $command\$/,/^   [a-z]/p" <<<"$page")
        while read -r line; do
            contains "$section" "$line"
        done < <(bstore "$command" --help | grep -oE -- '^  [^ -].*store .*|^ +(-., )?--[a-z-]+')
    done
}

# Prints what Tab offers at the end of this line.
offers() {
    COMP_LINE=$1 COMP_POINT=${#1} bash -c 'source /usr/share/bash-completion/bash_completion
        source "$0"
        read -ra COMP_WORDS <<<"$COMP_LINE"
        [[ $COMP_LINE != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _bstore bstore 2>/dev/null
        printf "%s\n" "${COMPREPLY[@]}" | sort -u | paste -s -d " "' "$PREFIX/share/bash-completion/completions/bstore"
}

# shellcheck disable=SC2016
@test "bash completes commands, options, their values, revisions and files" {
    [[ -e /usr/share/bash-completion/bash_completion ]] || skip "no bash-completion"
    touch one.db && commit && git tag 'x$(>no)'
    equal "$(offers 'bstore co')" "collect compare continuous"
    equal "$(offers 'bstore run --sh')" "--shard --shards --show-stderr"
    equal "$(offers 'bstore show --format ')" "csv json markdown text"
    equal "$(offers 'bstore run --smoke HEAD..tr')" "HEAD..trunk"
    equal "$(offers 'bstore compare HEAD x')" 'x\$\(\>no\)'
    equal "$(offers 'bstore merge o')" one.db
    equal "$(offers 'bstore run --rounds ')" ""
    [[ ! -e no ]]
}

@test "every link of the installed manual leads to an installed file" {
    cd "$PREFIX/share/doc/bstore"
    while IFS=: read -r page link; do
        [[ -e $(dirname "$page")/${link#](} ]] || fail "$page: $link"
    done < <(grep -oP '\]\((?!https:)[^)#]+' README.md docs/*.md)
}
