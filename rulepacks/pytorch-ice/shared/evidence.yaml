# How a body is classed, and how a row is worded.
tables:
  cpp:
    throws:
      - '^\w*(CHECK|ASSERT)\w*\( ?(false|0) ?[,)]'
      - '^(\w+::)*(AT_ERROR|C10_THROW_ERROR|\w*_FATAL|\w*NOT_?(IMPLEMENTED|SUPPORTED)\w*|FAIL_\w+|\w*_ERROR\(\) <<|abort)\b(?!\( ?[^" ,]+[^,]*,)'
      - '^(AT_ERROR|C10_THROW_ERROR|\w+_FATAL|LOG\(FATAL\))'
    inert:
      # A check is inert, unless what it checks is the status of a call.
      - '^(TORCH|AT|C10)_(\w*ASSERT\w*|CHECK\w*|WARN\w*)\((?![^"]*\w\([^"]*((?i:success)|_OK)\b| ?[\w:]+\([^"]*\) ?== ?0| ?!?(?!(?i:(\w+::)*_?(is|has|can|check|valid|support)))[\w:]+\((?:[^"()]|\(\))*\) ?[,)])'
      - '^(\w*LOG\w*|\w*TRACE\w*|\w*DEBUG\w*|\w*UNUSED\w*|RECORD_FUNCTION|assert)\b'
      - '^(\w+::)*(gil_scoped_\w+|lock_guard|unique_lock|scoped_lock)\b'
    # Values that count as constant whatever they are built from: the default stream, or stream 0, of any device.
    placeholders:
      - '^(return)? ?(\w+::)*Stream ?[({] ?(\w+::)*(DEFAULT\b|UNSAFE,.*, ?((\w+::)*StreamId\(0\)|0) ?[)}];$)'
    # A function called with one of these qualifiers is PyTorch's, even if the backend has one of the same name.
    library_namespaces: [at, torch, c10, std, at::cpu, at::redispatch]
    value_types: [Device, DeviceIndex, Stream, StreamId, DataPtr]
  python:
    inert: ['(^|\.)(warn|warning|warn_once|warning_once|debug|info|print)$', '_?lazy_init$']
    # Bases that implement nothing.
    abstract: [object, ABC, Protocol, ModuleType]

define:
  # The outcomes of a row. `at` is anything with a place, or none.
  earns(points, at, evidence): '{"points": points, "at": at, "evidence": evidence, "verified": true}'
  may_earn_more(points, at, evidence): '{"points": points, "at": at, "evidence": evidence, "verified": false}'
  not_applicable(reason): '{"points": none, "evidence": reason}'
  absent(sought):
    let:
      name: first(sought.find_all(r"`(?:\w+(?:\.|::))*(\w+)`"))
      unbuilt: first(file for file in unbuilt_files if name in file.words)
      misfiled: first(file for file in doubtful_files if name in file.text and name in file.words)
      stub: first(file for file in target.files(role="stub") if f"def {name}(" in file.text)
    value: >-
      may_earn_more(0, none, f"Looked for {sought}. `{name}` is only declared, in the typing stub {stub.relative}")
      if name and stub and not is_pytorch_tree
      else may_earn_more(0, none, f"Looked for {sought}. `{name}` is in {misfiled.relative}, which is taken for {misfiled.role} code")
      if name and misfiled
      else earns(0, none, f"Not in the build. Looked for {sought}. `{name}` is in {unbuilt.relative}, which the build leaves out")
      if name and unbuilt
      else earns(0, none, f"Not found. Looked for {sought}")

  off_path(row): >-
    not_applicable(f"For the {row.path} path; this backend's is {path}")
    if row.path == "pu1" and path not in ["pu1", "hybrid"] or row.path == "fork" and path == "pu1" else none
  too_new(row): >-
    not_applicable(f"The API first appears in PyTorch {row.since}; the target is {pytorch_version}")
    if version(row.since)[:2] > version(pytorch_version)[:2] else none
