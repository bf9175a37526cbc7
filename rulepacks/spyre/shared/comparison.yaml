# Each kernel beside the original that it converts.
define:
  shared_names(kernel, other): >-
    len([name for name in kernel.data_path.reads + kernel.data_path.writes
         if name in other.data_path.reads + other.data_path.writes])
  # The same name counts most, then each tensor in common. Of equals, the original with the fewest tensors is nearest.
  distance_between(kernel, other): >-
    len(other.data_path.reads + other.data_path.writes) - 10 * shared_names(kernel, other)
    - (100 if other.name == kernel.name else 0)
  original_of(kernel):
    let:
      measured: '[{"other": other, "distance": distance_between(kernel, other)} for other in originals]'
      likeliest: '[each.other for each in sorted(measured, by="distance")]'
    value: >-
      first(other for other in likeliest if len(likeliest) == 1 or other.name == kernel.name or agree(kernel, other))
      or first(likeliest)
  agree(kernel, other): known(not kernel.replay(other).differences) and not kernel.replay(other).differences
  pairs: >-
    [kernel.compared_with(original_of(kernel)) for kernel in working_kernels] if originals
    else unknown("original.py has no function under `@triton.jit`") if original_file
    else unknown("there is no original.py to compare with. Add it, or pass --set require_original=false")
  compares: is_conversion and (original_file != none or param.require_original)
  why_not_compared: '"there is no original.py" if is_conversion else "only a conversion has an original"'

  # One original may have been split into several kernels, of which none does all of its work.
  is_part(pair): >-
    any(other.second != pair.second and other.first == pair.first and not agree(other.second, other.first) for other in pairs)
    and not agree(pair.second, pair.first)
  is_split: len(originals) > 0 and any(is_part(pair) for pair in pairs)
  part_excuse(pair): is_part(pair) and "The original may have been split into several kernels; compare them by hand."
  uses(kernel, function): any(value.function == function for value in kernel.values)
  # Scaling an input makes up for another base only if every exponential changes base.
  changes_base(pair): uses(pair.first, "exp") != uses(pair.second, "exp") and uses(pair.first, "exp2") != uses(pair.second, "exp2")
  is_compensated(pair): >-
    changes_base(pair) and not replayed(pair.second).launches_both and len(replayed(pair.second).differences) > 0
    and not pair.second.replay(pair.first, tables.compensated).differences
  lacking(before, after): "[item for item in before if not any(other.name == item.name for other in after)]"

  # A tensor's own type is narrower than fp32, unless every launch says otherwise.
  is_narrower(mine, theirs, launches): >-
    theirs.known.floating and not theirs.tensors
    and (any(launch.scalar(mine).floating and launch.scalar(mine).bits < theirs.known.bits
             or launch.scalar(mine) == none and theirs.known.bits >= 32 and not mine.widened for launch in launches)
         if mine.tensors else mine.known.floating and mine.known.bits < theirs.known.bits)
  is_narrower_than_all(item, others, launches): others and all(is_narrower(item.dtype, other.dtype, launches) for other in others)
  is_short_float(dtype): dtype.known.floating and dtype.known.bits < 32
  dots_of(kernel): '[value for value in kernel.values if value.kind == "dot"]'
  is_stored(kernel, value): any(access.writes and access.value == value for access in kernel.accesses)

selections:
  pairs:
    each: pair in pairs
    let:
      before: pair.first.data_path
      after: pair.second.data_path
