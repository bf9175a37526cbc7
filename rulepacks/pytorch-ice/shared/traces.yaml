# Signs of a registration that the pack could not follow. They earn nothing, and leave a row unverified.
define:
  # The first match outside comments, in any language, among the files that hold one of the words.
  trace_of(words, pattern): >-
    first(cpp_mentions(source, words, pattern))
    or first(found for language in ["python", "yaml", none] for file in source.containing(words, language)
             if language or file.role == "template" for found in file.search(r"^(?![ \t]*//)[^#\n]*?(" + pattern + ")"))
  # A key such as `AutogradXLA`: written out, or pasted together by a macro, a generator or an f-string.
  trace_of_key(prefix): >-
    trace_of(prefix + dispatch_key, f"\\b{prefix}{dispatch_key}\\b")
    or trace_of([prefix + end for end in ["#", " #", ",", "{", "$", "%", "\x22", "\x27"]],
                f"\\b{prefix}" + r"(?: ?##|[{$%]|[\x22\x27] ?\+|, ?\w*(?:KEY|DEVICE|BACKEND))")
  unless_traced(outcome, trace): >-
    may_earn_more(outcome.points, outcome.at or trace,
                  f"{outcome.evidence}. {trace.place} may register more, in a way that could not be followed. {ask_the_dispatcher}")
    if outcome.points < 2 and outcome.verified and trace else outcome
