# The comments and docstrings of a file.
define:
  prose_in(file): '(file.comments or []) + (file.find("(expression_statement . (string) @docstring .)") or [])'
  words_in(passages, pattern): >-
    [words for file in unique([each.file for each in passages]) for words in file.search(pattern)
     if any(each.contains(words) for each in passages)]
  # The comment lines that make up one sentence with this one.
  sentence_of(comment):
    let:
      stacked: '[each for each in comment.file.comments if each.file.at_line(each.line).text.startswith("#")]'
      run_on: '[each.line for each in stacked if each.text.matches(r"[\w,;`)\]]\s*$")]'
      lines: "[each.line for each in stacked]"
    value: >-
      [each for each in stacked
       if all(line in run_on and line + 1 in lines for line in range(min(each.line, comment.line), max(each.line, comment.line)))]
      if comment in stacked else [comment]
  speaks_of_masks(program): 'any(name.text.matches("(?i)mask") for name in names_in_code(program.node))'
  has_lost_its_masks(program): >-
    not speaks_of_masks(program) and any(speaks_of_masks(old) for old in programs(original_file) if old.name == program.name)
