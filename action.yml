name: rulecheck
description: Reviews source code against packs of rules, and annotates what it finds.
branding: {icon: check-square, color: blue}

inputs:
  pack:
    description: Built-in names or paths, one to a line. Without it, the project's configuration says what to run.
    default: ""
  targets:
    description: What to review, one to a line.
    default: ""
  format:
    description: One of github, sarif, junit, html, markdown, json and text.
    default: github
  output:
    description: A file for the report. Without it, the report goes to the log.
    default: ""
  arguments:
    description: Further arguments, one to a line, such as --fail-on=warn.
    default: ""
  python-version:
    description: The Python that runs rulecheck. Later steps keep their own.
    default: "3.12"

outputs:
  status:
    description: 0 passed, 1 failed, 2 could not run, 3 undecided.
    value: ${{ steps.review.outputs.status }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install rulecheck
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home=$(mktemp -d "$RUNNER_TEMP/rulecheck.XXXXXX")
        "$PYTHON" -I -m venv "$home"
        bin="$home/bin"
        [ -d "$bin" ] || bin="$home/Scripts"
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "program=$bin/rulecheck" >> "$GITHUB_OUTPUT"

    - id: review
      name: Review
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        PACK: ${{ inputs.pack }}
        TARGETS: ${{ inputs.targets }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        words=(check "--format=$FORMAT")
        add_lines() {
          while read -r line; do
            [ -z "$line" ] || words+=("$1$line")
          done <<< "$2"
        }
        add_lines --pack= "$PACK"
        add_lines --output= "$OUTPUT"
        add_lines "" "$ARGUMENTS"
        add_lines "" "$TARGETS"
        status=0
        "$PROGRAM" "${words[@]}" || status=$?
        echo "status=$status" >> "$GITHUB_OUTPUT"
        exit "$status"
