# shellcheck shell=bash
# Helpers for the tests of counts and profiles. Their programs are built without sanitizers, under
# which Valgrind cannot run.
# shellcheck disable=SC2016
load helpers

need_valgrind() {
    command -v valgrind >/dev/null || skip "no valgrind"
}

need_perf() {
    perf record --quiet --event=cpu-clock --output="$HOME/perf.data" true &>/dev/null || skip "perf cannot record"
}

# Writes work.c, whose work() calls steady() and then grown(). Each goes round its loop as often as
# the arguments say.
write_work() {
    cat >work.c <<END
volatile int sink;
__attribute__((noipa)) void steady(void) {
    for (int i = 0; i < $1; i++)
        sink = i;
}

__attribute__((noipa)) void grown(void) {
    for (int i = 0; i < $2; i++)
        sink = i;
}

void work(void) {
    steady();
    grown();
    sink = 0;
}
END
}

# Usage: as_command [MEMBERS]
# Commits a config for the command "job", which calls work(). FLAGS replaces the compiler's flags.
as_command() {
    echo 'void work(void); int main(void) { work(); }' >main.c
    echo job >.gitignore
    configure '{"name": "job", "command": ["./job"]}' "\"build\": [\"cc ${FLAGS:--O1 -g} main.c work.c -o job\"], ${1:-}"
}

# Commits a config for a libbstore program, whose benchmark "job" has the body on stdin.
as_program() {
    printf '%s\n' '#include <bstore.h>' '#include <stdlib.h>' '#include <sys/mman.h>' 'void work(void), steady(void);' \
        "static void job(bstore_state *state) { $(cat) }" \
        'int main(int argc, char **argv) { bstore_add("job", job); return bstore_main(argc, argv); }' >main.c
    echo job >.gitignore
    configure '{"program": "./job"}' '"build": ["cc -O1 -g -I$BSTORE_INCLUDEDIR main.c work.c -o job -L$BSTORE_LIBDIR -lbstore -lm"]'
}

# Usage: fake_tool NAME LINE
# Puts a shell script of that name first on the PATH.
fake_tool() {
    mkdir -p "$HOME/bin"
    printf '%s\n' '#!/bin/bash' "$2" >"$HOME/bin/$1"
    chmod +x "$HOME/bin/$1"
    PATH=$HOME/bin:$PATH
}

# Takes these programs off the PATH.
without_tools() {
    local folder folders
    mkdir "$HOME/path"
    IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}"; do
        [[ $folder == "$BUILD" ]] || cp -sn "$folder"/* "$HOME/path" 2>/dev/null || true
    done
    rm -f "${@/#/$HOME/path/}"
    PATH=$BUILD:$HOME/path
}
