# Measures each merge request beside its base. Name this file in .gitlab-ci.yml:
#
#   include: benchmarks.gitlab-ci.yml
#
# If your build needs more than a C compiler, add it to the packages below, or choose another image
# that is based on Debian or Ubuntu.
benchmarks:
  image: ubuntu:24.04
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The repository from which bstore is built, and after a "#" its tag or commit.
    BSTORE_SOURCE: "@BSTORE_SOURCE@"
    BSTORE_MACHINE: gitlab
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  cache:
    key: bstore
    paths: [.bstore/program]
    when: always
  script:
    - |
      : "${BSTORE_SOURCE:?set it among the variables of this job}"
      apt-get -qq update
      apt-get -qq install -y --no-install-recommends ca-certificates git gcc libc6-dev make >/dev/null
      case $BSTORE_SOURCE in *"#"*) revision=${BSTORE_SOURCE#*#} ;; *) revision=HEAD ;; esac
      git init --quiet .bstore/source && echo '*' >.bstore/.gitignore
      git -C .bstore/source fetch --quiet --depth 1 "${BSTORE_SOURCE%%#*}" "$revision"
      git -C .bstore/source checkout --quiet FETCH_HEAD
      .bstore/source/scripts/ci-install .bstore/program
      export PATH="$PWD/.bstore/program/bin:$PATH"
    - |
      # The first variable is set only where the pipeline runs on the merged result.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
      bstore continuous "$base" HEAD --budget 10 --junit benchmarks.xml
  artifacts:
    when: always
    reports:
      junit: benchmarks.xml
