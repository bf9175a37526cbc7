# Everything that the release breaks, in one list, for a report that has no rules of its own for it.
define:
  release_history(entry):
    let:
      earlier: last(each for each in entry.releases if version(each) <= version(target_release)[:2])
    value: >-
      f"The last release that had it is {earlier}." if earlier
      else f"It first appears in {first(entry.releases)}." if entry.releases
      else f"No release from {first(stored_releases)} has it."

  # `rule` is the id in pytorch-compat, and `at` is anything with a place. A thing has one record for each of its places.
  break_record(rule, thing, message, at): '{"rule": rule, "thing": thing, "message": message, "at": at}'
  release_breaks: >-
    [break_record("missing-operator", each.entry.name, operator_is_gone(each.entry), each.at) for each in missing_operators]
    + [break_record(rule_id, each.name, name_is_gone(each.entry), place)
       for rule_id, gone in [["missing-header", missing_headers], ["missing-name", missing_cpp_names]]
       for each in gone for place in each.places]
    + [break_record("missing-name", each.name, name_is_gone(each.entry), use.node) for each in missing_python_names for use in each.places]
    + [break_record("stale-override", f"{each.heir.name}::{each.name}", override_is_stale(each), each) for each in broken_overrides]
    + [break_record("unimplemented-virtual", f"{each.heir.name}::{each.virtual.name}", virtual_is_lacking(each.heir, each.virtual), each.heir)
       for each in lacking_virtuals]
