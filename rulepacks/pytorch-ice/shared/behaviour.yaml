# Rows that only running the backend can settle. A row describes the tests that exercise it:
#   words    one of these stands in the test's code; they are literal, so that the search is fast
#   also     patterns that must all match there too
#   together the same, in words for the note
#   likely   parts of the paths to try first
#   named    a pattern for the name of a result whose test has no source
#   variant  for a dtype, a pattern that picks its runs out of a test with parameters
define:
  junit_results: junit(param.test_results) if param.test_results else none
  device_suffixes: '[backend, "privateuse1"]'
  skip_lists: >-
    [file for file in target.files("*.json", role=["test", "ci"])
     if file.relative.lower().matches("skip|disable|unsupported|xfail|(block|black|deny)_?list|known_?fail")]
  touches_device: >-
    "(?i)device|privateuse|accelerator|" + "|".join(backend.find_all("[A-Za-z0-9]+") or ["device"])
  fakes_backend: >-
    r"rename_privateuse1_backend\(|_register_device_module\(|\bMagicMock\(|\bMock\(|\bpatch\(.torch"

  exercises(case): >-
    not str(case.owner).matches("(CPU|Cpu)$") and case.holds(touches_device) and not case.holds(fakes_backend)
  is_turned_off(case): case.skipped or case.listed_in(skip_lists, device_suffixes) != none
  # The search is written out in each place: a definition would turn it into a list, and lose the early stop.
  live_case(row): >-
    first(case for case in cases_holding(tests, row.words, row.also, row.likely)
          if exercises(case) and not is_turned_off(case))
  no_live_case(row, off): >-
    f"Only tests that are skipped, such as `{off}` at {off.place}" if off
    else f"No test found. Looked for {listed(row.words, 4)} in a test on the device"
      + (f", with {row.together}" if row.together else "")
  why_no_case(row): >-
    no_live_case(row, first(case for case in cases_holding(tests, row.words, row.also, row.likely) if exercises(case)))

  is_run_for(row, run): >-
    not row.variant or run.name.lower().matches(row.variant)
    or not run.name.lower().matches(r"(float|int|complex)\d|[_.\[-]bool")
  runs_of(row, case): >-
    [{"run": run, "case": case} for run in junit_results.of(case, device_suffixes) if is_run_for(row, run)]
  has_source(run): >-
    any(true for language in ["python", "cpp"]
        for file in tests.containing(first(run.name.find_all(r"^\w+")) or run.name, language))
  runs_for(row): >-
    present(runs_of(row, case) or none for case in cases_holding(tests, row.words, row.also, row.likely, junit_results.names)
            if runs_of(row, case) and exercises(case))
    or [[{"run": run, "case": none}] for run in junit_results.named(row.named) if not has_source(run)]
  # A test has passed when one of its runs did and none failed.
  run_outcome(groups): >-
    worded_runs(
      first(each for group in groups if not any(other.run.outcome == "failed" for other in group)
            for each in group if each.run.outcome == "passed"),
      [each for group in groups for each in group if each.run.outcome == "failed"])
  worded_run(each): f"`{each.run.name}`" + (f" ({each.case.place})" if each.case else "")
  worded_runs(passed, failed): >-
    earns(2, passed.case, f"{worded_run(passed)} passed in the test results"
      + (f"; {plural(failed, 'related test')} failed, such as {worded_run(first(failed))}" if failed else ""))
    if passed
    else earns(0, first(failed).case, f"{worded_run(first(failed))} failed in the test results") if failed
    else none

  source_outcome(row, case): >-
    may_earn_more(0, none, why_no_case(row)) if not case
    else earns(2, case, f"Tested by `{case}` at {case.place}; taken on trust") if param.trust_tests
    else may_earn_more(1, case, f"Tested by `{case}` at {case.place}; not seen to pass")
  behaviour(row): (run_outcome(runs_for(row)) if junit_results else none) or source_outcome(row, live_case(row))

  presence_outcome(row, case): >-
    earns(2, case, f"`{case}` at {case.place}") if case else earns(0, none, why_no_case(row))
  has_tests(row): presence_outcome(row, live_case(row))
