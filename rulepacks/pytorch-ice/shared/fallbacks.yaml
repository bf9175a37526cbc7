# What the rows about fallbacks share.
define:
  # What may hold a registration of any kind.
  possible_registrations: unexplained_kernels if dump else unfollowed_registrations
  possible_catch_alls: '[each for each in possible_registrations if dump or each.at.text.matches("(?i)fallback")]'
