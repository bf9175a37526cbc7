# Rows that only running the backend can settle. A row describes the tests that exercise it:
#   words    one of these stands in the test's code; they are literal, so that the search is fast
#   also     patterns that must all match there too
#   signs    one of these must hold, in all its keys:
#              titled   a pattern for the test's name; `holds` is one for its code
#              uses     phrases, one of which stands in its code; `without` are those that may not
#              imports  a library that it uses
#              repeats  calls, one of which it makes twice
#              moves    a pattern for something that it moves to a device
#              calls    calls, one of which it makes; its argument by `keyword` or `position` is `like` or `unlike` a
#                       pattern, or `is_device`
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

  has_argument(call, sign):
    let:
      argument: call.arg(sign.keyword, sign.position) or ""
    value: >-
      (not sign.like or argument.matches(sign.like)) and (not sign.unlike or not argument.matches(sign.unlike))
      and (not sign.is_device or argument not in ["", "None", '"meta"'] and not names_other_device(argument))
  uses_library(case, name): >-
    case.uses([f"import {name}", f"from {name}", f"{name}.", f'importorskip("{name}', f"!.{name}", f'!"{name}'])
  shows(case, sign): >-
    (not sign.titled or case.name.matches(sign.titled))
    and (not sign.holds or case.holds(sign.holds))
    and (not sign.uses or case.uses(sign.uses))
    and (not sign.imports or uses_library(case, sign.imports))
    and (not sign.repeats or any(call.is_repeat for call in case.calls(sign.repeats)))
    and (not sign.moves or any(call.callee.matches(sign.moves) for call in moves_to_device(case)))
    and (not sign.calls or any(has_argument(call, sign) for call in case.calls(sign.calls)))
    and (not sign.without or not case.uses(sign.without))
  is_about(row, case): not row.signs or any(shows(case, sign) for sign in row.signs)
  exercises(row, case): is_about(row, case) and runs_on_device(case) and not aims_elsewhere(case, row.words)
  is_turned_off(case): case.skipped or case.listed_in(skip_lists, device_suffixes) != none
  # The search is written out in each place: a definition would turn it into a list, and lose the early stop.
  live_case(row): >-
    first(case for case in cases_holding(tests, row.words, row.also, row.likely)
          if exercises(row, case) and not is_turned_off(case))
  why_no_case(row):
    let:
      skipped: first(case for case in cases_holding(tests, row.words, row.also, row.likely) if exercises(row, case))
      elsewhere: first(case for case in cases_holding(tests, row.words, row.also, row.likely) if is_about(row, case))
    value: >-
      f"No test found. Looked for {listed(row.words, 4)} in a test on the device" + (f", with {row.together}" if row.together else "")
      if not elsewhere
      else f"Only tests that are skipped, such as `{skipped}` at {skipped.place}" if skipped
      else f"Only tests that are not seen to do this on `{backend}`, such as `{elsewhere}` at {elsewhere.place}"

  is_of_variant(row, run): >-
    not row.variant or run.name.lower().matches(row.variant)
    or not run.name.lower().matches(r"(float|int|complex)\d|[_.\[-]bool")
  counted(row, runs, case): >-
    [{"run": run, "case": case} for run in runs if is_of_variant(row, run) and not ran_elsewhere(run, case)]
  runs_of(row, case): counted(row, junit_results.of(case, device_suffixes), case)
  has_source(run): >-
    any(true for language in ["python", "cpp"]
        for file in tests.containing(first(run.name.find_all(r"^\w+")) or run.name, language))
  # The runs of each test that exercises the row.
  runs_for(row): >-
    present(runs_of(row, case) or none for case in cases_holding(tests, row.words, row.also, row.likely, junit_results.names)
            if runs_of(row, case) and exercises(row, case))
    or [counted(row, runs, none) for runs in junit_results.tests_named(row.named, device_suffixes) if not has_source(first(runs))]
  worded_run(each): f"`{each.run.name}`" + (f" ({each.case.place})" if each.case else "")
  # A test has passed when all its runs did.
  run_outcome(groups):
    let:
      passed: first(first(group) for group in groups if group and all(each.run.outcome == "passed" for each in group))
      failed: '[each for group in groups for each in group if each.run.outcome == "failed"]'
      left_out: >-
        first(each for group in groups if any(other.run.outcome == "passed" for other in group)
              for each in group if each.run.outcome == "skipped")
    value: >-
      earns(2, passed.case, f"{worded_run(passed)} passed in the test results"
        + (f"; {plural(failed, 'related test')} failed, such as {worded_run(first(failed))}" if failed else ""))
      if passed
      else earns(0, first(failed).case, f"{worded_run(first(failed))} failed in the test results") if failed
      else may_earn_more(1, left_out.case, f"{worded_run(left_out)} was skipped, though the test passed with other parameters")
      if left_out and not param.trust_tests
      else none

  source_outcome(row, case): >-
    may_earn_more(0, none, why_no_case(row)) if not case
    else earns(2, case, f"Tested by `{case}` at {case.place}; taken on trust") if param.trust_tests
    else may_earn_more(1, case, f"Tested by `{case}` at {case.place}; not seen to pass")
  behaviour(row): (run_outcome(runs_for(row)) if junit_results else none) or source_outcome(row, live_case(row))

  # A test in a file that names the backend, and that chooses no other device, may reach this one in a way that was not followed.
  undecided_case(row): >-
    first(case for case in cases_holding(tests, row.words, row.also, row.likely)
          if is_about(row, case) and not is_turned_off(case) and not is_faked(case) and not aims_elsewhere(case, row.words)
          and any(name in case.file.text for name in device_names + own_packages) and not case.uses(addresses_others + chooses_others))
  absent_tests: first(each for each in absent_submodules if each.text.matches("(^|/)(unit_?)?test(s|ing)?(/|$)"))
  presence_outcome(row, case): >-
    earns(2, case, f"`{case}` at {case.place}") if case
    else may_earn_more(0, none, f"{why_no_case(row)}. The submodule {absent_tests} is not checked out") if absent_tests
    else may_earn_more(0, none, why_no_case(row)) if undecided_case(row)
    else earns(0, none, why_no_case(row))
  has_tests(row): presence_outcome(row, live_case(row))
