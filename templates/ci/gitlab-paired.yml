# For .gitlab-ci.yml: measures each merge request beside its base.
# The image or runner needs bstore on its PATH.
benchmarks:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  script:
    # The first variable is set only where the pipeline runs on the merged result.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - bstore continuous "$base" HEAD --budget 10 --junit benchmarks.xml
  artifacts:
    when: always
    reports:
      junit: benchmarks.xml
