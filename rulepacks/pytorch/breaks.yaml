# Everything that the release breaks, in one list, for a report that has no rules of its own for it.
define:
  # `rule` is the id in pytorch-compat, and `at` is anything with a place. A thing has one record for each of its places.
  break_record(rule, thing, message, at): '{"rule": rule, "thing": thing, "message": message, "at": at}'
  release_breaks: >-
    [break_record("missing-operator", each.entry.name, operator_is_gone(each.entry), each.at) for each in missing_operators]
