#!/usr/bin/env bats
# Tests of the Python environments that bstore makes for an asv project. The tools are real, and pip
# takes its packages from a folder of wheels.
# shellcheck disable=SC2154,SC2030,SC2031
load drivers

VALUES='[.results[] | select(.metric == "value").value]'

setup_file() {
    local python=$BATS_TEST_DIRNAME/../../build/python/bin/python
    [[ -x $python ]] || return 0
    "$python" -B "$BATS_TEST_DIRNAME/../doubles/repack_wheels.py" "$BATS_FILE_TMPDIR/wheels" \
        asv_runner importlib_metadata zipp pympler
}

# Usage: asv_config [MEMBERS]
asv_config() {
    echo "{\"version\": 1, \"project\": \"toy\", \"repo\": \"${REPO:-.}\", \"branches\": [\"trunk\"],
        \"environment_type\": \"${TYPE:-virtualenv}\"${1:+, $1}}" >asv.conf.json
}

toy_package() {
    cp "$TOP/tests/doubles/wheel_backend.py" .
    printf '[build-system]\nrequires = []\nbuild-backend = "wheel_backend"\nbackend-path = ["."]\n' >pyproject.toml
    echo "VALUE = 1" >toy.py
}

toy_suite() {
    need_python
    export PIP_NO_INDEX=1 PIP_FIND_LINKS=$BATS_FILE_TMPDIR/wheels PIP_NO_COMPILE=0 BUILDS=$BATS_TEST_TMPDIR/builds FAKE_CUDA_CARDS=
    VERSION=$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    mkdir benchmarks
    touch benchmarks/__init__.py
    printf 'import toy\ndef track_value(): return toy.VALUE\n' >benchmarks/m.py
}

toy_project() {
    toy_package
    toy_suite
    asv_config "$@"
    commit
}

toy_value() {
    echo "VALUE = $1" >toy.py
    commit
}

# Prints the config's environments, which bstore lists when it is asked for another.
environment_names() {
    bstore check --environment - 2>&1 | sed -n 's/.*choose from //p' | tr -d '",' | xargs -n1
}

@test "with only asv.conf.json, revisions are built once, installed, paired, and join the imported history" {
    toy_project '"build_cache_size": 3, "html_dir": "site"'
    git tag v1
    mkdir -p results/box
    echo '{"version": 2}' >results/benchmarks.json
    jq -n --arg commit "$(git rev-parse HEAD)" --arg name "virtualenv-py$VERSION" \
        '{version: 2, commit_hash: $commit, env_name: $name, date: 1, params: {machine: "box"},
          result_columns: ["result", "params", "version"], results: {"m.track_value": [[1], [], "same"]}}' >results/box/1.json
    echo 'track_value.version = "same"' >>benchmarks/m.py
    expect 0 import
    toy_value 2

    PYTHONPATH=$PWD expect 0 run NEW --machine box --rounds 1 --format json
    gives "[$VALUES, .results[0].environment]" "[[2],\"virtualenv-py$VERSION\"]"
    equal "$(grep -c '"html_dir" has no effect' <<<"$stderr")" 1
    says "lacks setuptools"
    says "now continue as those of cpu:"
    expect 0 compare v1 HEAD --format json
    gives '.rows | map(.ratio)' '[2]'
    expect 0 run NEW --machine box
    says "no commit to measure"

    # The two commits have one version, and the distribution is not named as the project is.
    expect 1 continuous v1 HEAD --machine box --format json
    gives '.rows | map([.ratio, .verdict])' '[[2,"regressed"]]'
    echo no-such-package >needs
    expect 0 run --machine box --rounds 1
    rm needs
    echo "VALUE = 3" >toy.py
    expect 0 run --quick --format json
    gives "$VALUES" '[3]'
    expect 0 run v1 --quick --format json
    gives "$VALUES" '[1]'
    lacks "$stderr" Making
    equal "$(xargs <"$BUILDS")" "VALUE = 2 VALUE = 1 VALUE = 3"
    equal "$(git status --porcelain)" " M toy.py"

    toy_value '('
    expect 2 run HEAD
    says "SyntaxError"
    expect 0 show HEAD
    prints "SyntaxError"
}

@test "commands get their prefixes, placeholders and variables, and a failed environment costs only itself" {
    git init --quiet --initial-branch=trunk ../code
    (mkdir ../code/sub && cd ../code/sub && toy_package && commit)
    mkdir "with space" && cd "with space"
    toy_suite
    cat >>benchmarks/m.py <<'END'
import os, sys
assert toy.BUILT_WITH == {"FOR_BUILD": "b", "FOR_RUN": None}, toy.BUILT_WITH
assert os.environ["ASV_ENV_DIR"] == sys.prefix and os.environ["ASV"] == "true"
assert open(os.path.join(sys.prefix, "note")).read() == "{%s} toy" % os.environ["ASV_COMMIT"]
def track_variable(): return int(os.environ["FOR_RUN"])
END
    echo 'import os; open("note", "w").write(os.environ["NOTE"])' >note.py
    REPO=file://$BATS_TEST_TMPDIR/code asv_config '"repo_subdir": "sub",
        "matrix": {"req": {"no-such-package": ["", null]}, "env": {"FOR_BUILD": "b"}, "env_nobuild": {"FOR_RUN": ["4", "5"]}},
        "exclude": [{"req": {"no-such-package": ""}, "env_nobuild": {"FOR_RUN": "5"}}],
        "build_command": ["return-code=0,3 python -c \"exit(3)\"", "python -m pip wheel --no-build-isolation -w {build_cache_dir} {build_dir}"],
        "install_command": ["python -m pip install {wheel_file}",
            "in-dir={env_dir} NOTE=\"{{{commit}}} {project}\" python {conf_dir}/note.py"]'
    expect 3 run --rounds 1 --format json
    says "No matching distribution found for no-such-package"
    says "1 environment could not be made"
    gives "$VALUES" '[1,4,1,5]'
    gives '.runs | map([.commit, .failure]) | unique' "[[\"$(git -C ../../code rev-parse HEAD)\",null]]"
    equal "$(xargs <"$BUILDS")" "VALUE = 1"

    (cd ../../code/sub && toy_value 7)
    expect 0 run trunk --quick --environment "virtualenv-py$VERSION-FOR_BUILDb-FOR_RUN4" --format json
    gives "$VALUES" '[7,4]'
}

@test "no revision inherits the dependencies, or the submodule's edits, of the one installed before it" {
    git init --quiet ../part
    (cd ../part && toy_package && commit)
    git -c protocol.file.allow=always submodule --quiet add ../part part
    toy_suite
    asv_config '"repo_subdir": "part", "matrix": {"pinned": "2"}'
    python3 - "$HOME" <<'END'
import sys, zipfile
for name, version in ("pinned", 1), ("pinned", 2), ("loose", 1):
    with zipfile.ZipFile(f"{sys.argv[1]}/{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", f"VALUE = {version}")
        for file, text in ("METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"), ("WHEEL", "Wheel-Version: 1.0"), ("RECORD", ""):
            wheel.writestr(f"{name}-{version}.dist-info/{file}", text)
END
    PIP_FIND_LINKS+=" $HOME"
    cat >>benchmarks/m.py <<'END'
import importlib.util, pinned
def track_loose(): return int(importlib.util.find_spec("loose") is not None)
def track_pinned(): return pinned.VALUE
END
    commit
    echo "VALUE = 5" >part/toy.py
    echo loose >part/needs
    expect 0 run --quick --format json
    gives "$VALUES" '[1,2,5]'
    echo 'pinned<2' >part/needs
    expect 0 run --quick --format json
    gives "$VALUES" '[0,1,5]'
    says "has replaced pinned-2"
    expect 0 run HEAD --quick --format json
    gives "$VALUES" '[0,2,1]'
}

@test "find installs each commit that it tries, after the project's own uninstall command" {
    export UNINSTALLS=$BATS_TEST_TMPDIR/uninstalls
    # shellcheck disable=SC2016
    toy_project '"uninstall_command": "sh -c '\''echo {project} >>$UNINSTALLS'\''"'
    git commit --quiet --allow-empty --message same
    toy_value 2
    expect 0 find HEAD~2..HEAD --format json
    gives '.found | map([.commit, .ratio])' "[[\"$(git rev-parse HEAD)\",2]]"
    equal "$(grep -cx toy "$UNINSTALLS")" "$(grep -c '^Installing' <<<"$stderr")"
}

@test "explain profiles the two revisions as they are installed" {
    toy_project
    py-spy record --nonblocking --duration 1 --output "$HOME/try.svg" -- python3 -c 'import time; time.sleep(0.3)' &>/dev/null || [[ -s $HOME/try.svg ]] ||
        skip "py-spy cannot record"
    printf 'import toy\ndef time_work(): toy.grown()\n' >benchmarks/m.py
    printf 'def grown():\n    for _ in range(1000): pass\n' >toy.py && commit
    sed -i s/1000/9000/ toy.py && commit
    expect 0 explain HEAD~ HEAD --bench time_work --format json
    gives '.functions[0] | [.name, .touched]' '["grown",true]'
}

@test "a peak of memory has another version where the suite cannot be forked" {
    toy_project
    printf 'def peakmem_none(): pass\npeakmem_none.version = "v"\n' >benchmarks/m.py
    expect 0 run --quick --format json
    gives '.results | map(.version) | unique' '["v"]'
    echo 'FILE = open("db", "w+")' >>benchmarks/m.py
    expect 0 run --quick --format json
    gives '.results | map(.version) | unique' '["v+fresh"]'
}

@test "an environment whose making was cut short is never used" {
    TYPE=conda toy_project '"install_timeout": 1'
    mkdir "$HOME/bin"
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nmkdir -p "$4/bin"; ln -s /bin/true "$4/bin/python"; touch "$HOME/making"; exec sleep 600\n' >"$HOME/bin/micromamba"
    chmod +x "$HOME/bin/micromamba"
    PATH=$HOME/bin:$PATH
    toy_value 2
    expect 2 run ALL
    says 'after the "install_timeout" of 1'
    edit=$(jq '.install_timeout = 600' asv.conf.json) && echo "$edit" >asv.conf.json
    # The second try finds the files of the first, and must start again all the same.
    for _ in 1 2; do
        rm -f "$HOME/making"
        bstore run HEAD &>/dev/null 3>&- &
        eventually test -e "$HOME/making"
        kill -9 $!
        wait $! || true
    done
    expect 0 show --all --format json
    gives '.runs' '[]'
}

@test "a conda environment has the packages of its file and of its matrix" {
    command -v micromamba >/dev/null || skip "no micromamba"
    TYPE=conda toy_project '"matrix": {"six": [], "pip+zipp": ""}, "conda_channels": ["conda-forge", "nodefaults"]'
    export MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$BUILD/tests/mamba}
    printf 'channels: [conda-forge]\ndependencies: [python=%s, toolz<1]\n' "$VERSION" >environment.yml
    printf 'import six, toolz\nassert toolz.__version__ < "1"\ndef mem_list(): return [0]\n' >>benchmarks/m.py
    expect 0 run HEAD --quick --format json
    gives '.results | map(select(.role == "primary") | [.environment, .metric])' \
        "[[\"conda-py$VERSION-pip+zipp-six\",\"memory\"],[\"conda-py$VERSION-pip+zipp-six\",\"value\"]]"
}

@test "conda_environment_file names another file, or none" {
    TYPE=conda toy_project '"conda_environment_file": "other.yml"'
    touch environment.yml other.yml
    mkdir "$HOME/bin"
    printf '#!/bin/sh\necho "given $*"; exit 1\n' >"$HOME/bin/micromamba"
    chmod +x "$HOME/bin/micromamba"
    PATH=$HOME/bin:$PATH
    expect 2 run HEAD
    says "given env create "
    says "--file $(pwd -P)/other.yml"
    TYPE=conda asv_config '"conda_environment_file": "IGNORE"'
    expect 2 run HEAD
    says "given create "
}

@test "environments have the names that asv gives them, in asv.conf.json and in its translation" {
    toy_project
    printf '[build-system]\nrequires = ["cython"]\n' >pyproject.toml
    for members in \
        '"pythons": ["3.9", "3.12"], "matrix": {"numpy": ["1.26", null], "Cython": [], "pip+cython": "3"}, "exclude": [{"python": "3.9", "numpy": null}]' \
        '"pythons": ["3.12"], "matrix": {"req": {"pip+a/b": ">=1", "pip+build": ""}, "env": {"Z": ["a:b", null]}, "env_nobuild": {"A": "1"}},
         "include": [{"python": "3.8", "req": {"six": "1", "x": null}}, {"python": "3.7", "sys_platform": "win32"}, {"python": "3.6", "environment_type": "con.*"}]' \
        '"matrix": {"numpy": ["1.2", "1.26", "2"]}, "exclude": [{"numpy": "1.2"}, {"sys_platform": "darwin"}]'; do
        TYPE=conda asv_config "$members"
        rm -f bstore.json
        expected=$(python3 "$TOP/tests/cli/asv_names.py")
        equal "$(environment_names)" "$expected"
        expect 0 init
        equal "$(environment_names)" "$expected"
        jsonschema --instance bstore.json "$TOP/docs/bstore.schema.json" 2>/dev/null
    done
    [[ ! -e bench ]]
    expect 2 init
    says "is there already"
}

@test "a mistake in the environments is refused with its line, before anything is made" {
    toy_project
    while IFS='|' read -r members message; do
        asv_config $'\n'"$members"
        expect 2 run HEAD
        says "asv.conf.json:3: "
        says "$message"
    done <<'END'
"build_command": ["python {biuld_dir}"]|did you mean "build_dir"
"install_command": "return-code=some python"|return-code=any
"install_command": "A=1"|names no program
"matrix": {"req": {}, "numpy": []}|unknown key "numpy"
"include": [{"numpy": "1"}]|needs a "python"
"exclude": [{"python": "("}]|not a regular expression
"regressions_first_commits": {"(": null}|not a regular expression
END
    TYPE=from_a_plugin asv_config
    expect 0 machine
    expect 2 run HEAD
    says 'unknown value "from_a_plugin"'
    asv_config
    expect 2 run HEAD -E virtualenv:2.1
    says "neither uv nor a python2.1"
    expect 2 run HEAD --python same
    says "nothing would install a revision"
    [[ ! -e $BUILDS ]]
}

@test "the manual's matrix has three environments" {
    shown python-environments.md examples/bstore.json >bstore.json
    equal "$(environment_names | xargs)" \
        "conda-py3.12-numpy1.26-OMP_NUM_THREADS1 conda-py3.12-numpy2.2-OMP_NUM_THREADS1 conda-py3.13-numpy2.2-OMP_NUM_THREADS1"
}
