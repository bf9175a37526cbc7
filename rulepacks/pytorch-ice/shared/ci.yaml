# What the backend's continuous integration does.
define:
  ci_files: ci_definitions + ci_scripts
  ci_definitions: >-
    [file for file in target.files(role="ci") + enclosing_workflows
     if file.name.lower().matches(r"\.(ya?ml|sh|bash|py|groovy)$|jenkinsfile")
     and not file.name.startswith("dependabot")
     and (not file.relative.startswith(".circleci/") or target.file(".circleci/config.yml"))]
  # A backend in a subfolder shares its repository's CI: the workflows that name that folder.
  enclosing_workflows: >-
    [file for file in target.files_under(".github/workflows", ["*.yml", "*.yaml"])
     if file.relative.startswith("../") and target.name in file.text]
    if target.has_source else []
  # Shell scripts that the CI runs from elsewhere in the backend.
  ci_scripts: >-
    [script for script in target.files("*.sh", ["product", "test"])
     if any(script.relative in file.text and ci_line(file, script.relative) for file in ci_definitions
            if script.relative.matches(r"^[\w./-]+$"))]
  # A line that does the thing. Comments, labels and installation do not.
  ci_line(file, pattern): >-
    first(hit for hit in file.search(pattern)
          if not file.at_line(hit.line).text.matches(r"^(#|//|(- )?(name|description):|echo |import |from )|\binstall\b")
          and not file.at_line(hit.line).text.split(hit.text)[0].matches(r"\s(#|//)"))
  in_ci(pattern): first(ci_line(file, pattern) for file in ci_files)

  ci_test_run: >-
    in_ci(r"\b(?:pytest|ctest|tox|nox)(?= |$)|-m unittest|\b(?:make|bazel) (?:test|check)\b|\brun_\w*tests?\w*\b"
      + r"|\b(?:python3?|bash|sh) +(?:-\w +)*\S*(?:test_\w+|_tests?|/test)\.(?:py|sh)\b")
  # The CI starts a job that is defined in another repository.
  ci_hand_off: >-
    in_ci(r"repository-dispatch|/dispatches\b|create(?:Workflow)?Dispatch|gh workflow run|uses: *\S+/\.github/workflows/\S+@")
  ci_upstream_suite: >-
    in_ci(r"PYTORCH_TESTING_DEVICE_\w+|TORCH_TEST_DEVICES|\bpytorch\S*/test/|\bpython3? +test/run_test\.py")
  device_generic_case: >-
    live_case({"words": ["instantiate_device_type_tests("], "also": none, "likely": ["test_ops", "test_torch"]})

  workflows: target.files([".github/workflows/*.yml", ".github/workflows/*.yaml"]) + enclosing_workflows
  # YAML 1.1 reads the key `on` as true.
  trigger(file, event): >-
    first(each for key in data(file).children if key.key in ["on", true] for each in [key] + key.children
          if each.key == event or each.value == event)
  receivers_of(event): >-
    present(trigger(file, event) for file in workflows if event in file.text and known(data(file)))
  dispatch_receivers: receivers_of("repository_dispatch")
  called_workflows(file): >-
    [file] + [other for other in workflows if other != file and ci_line(file, r"uses: *\S*/" + other.name)]
  moving_pytorch: >-
    r"whl/nightly|--pre +torch|pytorch/pytorch(?:\.git)?(?![\w/:-])(?!.*(?:-b|--branch) +v?\d)(?!\s+ref: *.?(?:v?\d|release/))|viable/strict"
  ci_follows_pytorch: >-
    first(each for each in dispatch_receivers if each.file.text.lower().matches("pytorch"))
    or first(each for each in receivers_of("schedule") for file in called_workflows(each.file)
             if any(not file.at_line(hit.line).text.startswith("#") for hit in file.search(moving_pytorch)))
    or first(ci_line(file, r"\bcron\b|CI_PIPELINE_SOURCE.*schedule") for file in ci_files
             if file not in workflows and file.text.matches(moving_pytorch))

  payload_sha: r"client_payload[\w.]*(?:sha|\.after|commit)\b"
  relay_files: '[file for each in dispatch_receivers for file in called_workflows(each.file)]'
  upstream_checkouts: >-
    [each for file in relay_files if known(data(file)) for each in data(file).descendants
     if each.key == "with" and str(each.get("repository").value).matches(r"^pytorch/pytorch$|'pytorch/pytorch'|client_payload[\w.]*\.repository\.full_name")
     or each.key == "run" and str(each.value).matches(r"^[^#\n]*github\.com[/:]pytorch/pytorch(\.git)?(?![\w/-])")]
  # The SHA may reach the checkout through a variable, an input or a step's output.
  sha_carriers: >-
    [name for file in relay_files for name in file.text.find_all(r"^[^#\n]*?([\w-]+) *[:=] *.?\$\{\{[^}\n]*" + payload_sha)]
  is_payload_sha(text): >-
    text.matches(payload_sha) or any(text.matches(r"[.${]" + name + r"\b") for name in sha_carriers)
  relay_checkout: >-
    first(each for each in upstream_checkouts
          if is_payload_sha(str(each.get("ref").value) if each.key == "with"
                            else " ".join(each.value.find_all(r"^[^#\n]*\bgit\b.*\b(?:checkout|fetch|reset)\b.*"))))
  relay_step(name, found, yes, no): >-
    {"name": name, "met": found != none, "note": f"{yes} at {found.node.place}" if found != none else no}
  ci_relay: >-
    [relay_step("A workflow receives `repository_dispatch`", first(dispatch_receivers), "Triggered",
       "No workflow in .github/workflows has it under `on`. Sending a dispatch does not count"),
     relay_step("That workflow checks out `pytorch/pytorch`", first(upstream_checkouts), "Checked out",
       "No receiving workflow checks it out. A fork does not count"),
     relay_step("The checkout is at the payload's SHA", relay_checkout, "Taken from `client_payload`",
       "No checkout takes its commit from `client_payload`. A tag or a branch does not count")]

  # The outcome of a row that needs CI to run tests, or none where it does.
  without_ci: absent("CI files, such as workflows or a Jenkinsfile")
  without_tests_in_ci: >-
    without_ci if not ci_files
    else none if ci_test_run
    else may_earn_more(0, ci_hand_off, f"CI runs no tests here, but starts a job in another repository at {ci_hand_off.place}")
      if ci_hand_off
    else earns(0, none, f"CI runs no tests: no test command in {plural(ci_files, 'file')}")
