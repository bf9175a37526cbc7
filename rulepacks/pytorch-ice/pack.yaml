format: 1
name: pytorch-ice
version: 1.1.0
description: Scores how completely an accelerator backend integrates with PyTorch.
# The checklist and its scoring are those of TorchedHat/torch-ice at 1d6ef1f.

parameters:
  pytorch_version: {type: text, help: "The PyTorch version to judge against. Default: the backend's pin, then its lower bound."}
  test_results: {type: path, help: A JUnit XML file of the backend's own tests.}
  trust_tests: {default: false, help: "Give an existing test 2 points, as upstream's evaluators do."}
  docs: {type: path, help: "A folder of saved documents, for the research on a private backend."}

targets:
  sourceless: param.device if running else none

require:
  - that: junit_results == none or len(junit_results.results) > 0
    otherwise: "{param.test_results} holds no test results"
  - that: release_fault(tables.releases) == none
    otherwise: "{release_fault(tables.releases)}"
  - that: path != none
    otherwise: >-
      {target} shows no sign of a PyTorch backend. Looked for: a rename of PrivateUse1; a guard or kernels registered on
      PrivateUse1, or on a key that PyTorch owns; a device type or dispatch key that PyTorch lacks; compiled libraries
      or model conversion in a package. If it is one, say which kind with --set path=pu1, fork, in-tree-key, hybrid or private.
  - that: dump_fault == none
    otherwise: "{param.registrations} {dump_fault}."

use: [pytorch]
include: [shared]

scripts:
  registrations: scripts/registrations.py

probes:
  readiness: {script: probes/readiness.py, needs: [torch], seconds: 180, fresh_for_each_target: true,
    env: {HF_HUB_OFFLINE: 1, TORCHINDUCTOR_COMPILE_THREADS: 1}}

sections:
  - {id: 1, level: 1, title: Device registration, folder: 01-device-registration, when: is_scored}
  - {id: 2, level: 1, title: Accelerator hooks, folder: 02-accelerator-hooks, when: is_scored}
  - {id: 3, level: 1, title: Device guard, folder: 03-device-guard, when: is_scored}
  - {id: 4, level: 3, title: Autoload, folder: 04-autoload, when: is_scored}
  - {id: 5, level: 1, title: Memory and allocator, folder: 05-memory-and-allocator, when: is_scored}
  - {id: 6, level: 3, title: Streams and events, folder: 06-streams-and-events, when: is_scored}
  - {id: 7, level: 3, title: Random numbers, folder: 07-random-numbers, when: is_scored}
  - {id: 8, level: 1, title: Operators, folder: 08-operators, when: is_scored}
  - {id: 9, level: 2, title: Python frontend, folder: 09-python-frontend, when: is_scored}
  - {id: 10, level: 1, title: Autograd, folder: 10-autograd, when: is_scored}
  - {id: 11, level: 2, title: Mixed precision, folder: 11-mixed-precision, when: is_scored}
  - {id: 12, level: 2, title: torch.compile, folder: 12-torch-compile, when: is_scored}
  - {id: 13, level: 2, title: Serialization, folder: 13-serialization, when: is_scored}
  - {id: 14, level: 2, title: Distributed, folder: 14-distributed, when: is_scored}
  - {id: 15, level: 3, title: Profiler, folder: 15-profiler, when: is_scored}
  - {id: 16, level: 3, title: DataLoader, folder: 16-dataloader, when: is_scored}
  - {id: 17, level: 3, title: Other APIs, folder: 17-other-apis, when: is_scored}
  - {id: 18, level: 2, title: Testing, folder: 18-testing, when: is_scored}
  - {id: 19, level: 2, title: Dtypes, folder: 19-dtypes, when: is_scored}
  - {id: 20, level: 2, title: Numerical accuracy, folder: 20-numerical-accuracy, when: is_scored}
  - {id: 21, level: 3, title: Ecosystem, folder: 21-ecosystem, when: is_scored}

scoring:
  model: weighted
  before:
    other_path: off_path(row)
    newer_api: too_new(row)
    other_workload: off_workload(this.id)
    probe: probed(row, this.id)

metadata:
  backend: backend
  path: path
  pytorch_version: pytorch_version
  pytorch_version_source: pytorch_version_source
  pytorch_versions: pytorch_versions
  dispatch_key: dispatch_key
  backend_version: backend_version
  path_title: tables.path_titles[path]
  has_source: target.has_source
  commit: commit
  signals: signals
  headline: f"{backend} · {tables.path_titles[path]} · PyTorch {pytorch_version}"
  estimate: estimate
  notices: >-
    present([workload_notice, dump_notice, compatibility_notice, older_version_notice,
             f"No probe ran: {load_failure}." if running and load_failure else none,
             f"Submodules that are not checked out: {listed(absent_submodules, 4)}. Rows that may depend on them are unverified."
             if absent_submodules else none,
             f"Files that the build leaves out earn nothing: {listed([file.relative for file in unbuilt_files], 4)}."
             if unbuilt_files else none,
             f"PyTorch {pytorch_version} is not among the releases that this pack knows, which end at {last(tables.releases)}."
             if not is_release(pytorch_version) else none])
  research: research
  uncovered: >-
    {"Public functions and classes of the device module": uncovered_module_apis, "Hook overrides": uncovered_hooks,
     "Custom operators": custom_operators}
  ci_relay: ci_relay
  compatibility: compatibility

report:
  folder: torch-ice-report
  identity: [backend, path, workload]
  html_from_markdown: true
  announce: >-
    Estimate: {estimate} for {size(source.bytes)} of source on the {path} path,
    {plural(len(unique([each.section for each in rules])) - (0 if path in ["pu1", "hybrid"] else 2) if is_scored else 0, "section")}.
  files:
    - {name: "torch_readiness_research_{backend}.md", template: research.md.j2, when: not is_scored}
    - {name: "torch_readiness_report_{backend}.md", template: report.md.j2, when: is_scored}
    - {name: "{core_operators_file}", template: operators.md.j2, when: lists_core_operators}

verdicts: {pass: SCORED, fail: BELOW MINIMUM, undecided: INCOMPLETE}
