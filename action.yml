name: streamtidy
description: >-
  Annotates default-stream work and 32-bit index faults in CUDA C++. Needs streamtidy and the CUDA
  Toolkit on the runner, and a configured build.

inputs:
  build:
    description: The folder that holds compile_commands.json. Found by itself if empty.
  paths:
    description: Files and folders to check, one to a line. The whole database if empty.
  checks:
    description: The checks to run, as globs.
  baseline:
    description: A file from --write-baseline, whose findings are left out.
  changed-since:
    description: A commit. Only findings on lines changed since then are reported.
  shard:
    description: K/N, to check one of N parts of the project.
  sarif-file:
    description: Where to write a SARIF log as well.
  program:
    description: The streamtidy to run.
    default: streamtidy
  working-directory:
    description: What the other inputs are relative to.
    default: .

runs:
  using: composite
  steps:
    # Inputs reach the script as variables, so that none of them is ever read as code.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: |
        if ! command -v -- "$INPUT_PROGRAM" >/dev/null; then
          echo "::error::streamtidy was not found; install it in an earlier step, or set 'program'"
          exit 2
        fi
        check=("$INPUT_PROGRAM" check
          ${INPUT_BUILD:+"-p=$INPUT_BUILD"}
          ${INPUT_CHECKS:+"--checks=$INPUT_CHECKS"}
          ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"}
          ${INPUT_CHANGED_SINCE:+"--changed-since=$INPUT_CHANGED_SINCE"}
          ${INPUT_SHARD:+"--shard=$INPUT_SHARD"})
        while IFS= read -r path; do
          case $path in
          '') ;;
          [-@]*) check+=("./$path") ;;
          *) check+=("$path") ;;
          esac
        done <<<"$INPUT_PATHS"

        status=0
        "${check[@]}" --format=github || status=$?
        if [[ $INPUT_SARIF_FILE ]]; then
          exec >"$INPUT_SARIF_FILE"
          "${check[@]}" --format=sarif || status=$(($? > status ? $? : status))
        fi
        exit "$status"
