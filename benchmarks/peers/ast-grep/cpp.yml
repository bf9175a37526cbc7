# Ten things that a PyTorch backend does in C++. speed.py times the search for them.
id: registers-operators
language: cpp
severity: warning
rule:
  kind: function_declarator
  has: {field: declarator, regex: "^TORCH_LIBRARY_IMPL$"}
---
id: registers-a-guard
language: cpp
severity: warning
rule:
  kind: call_expression
  has: {field: function, regex: "(^|::)C10_REGISTER_GUARD_IMPL$"}
---
id: registers-an-allocator
language: cpp
severity: warning
rule:
  kind: call_expression
  has: {field: function, regex: "(^|::)REGISTER_ALLOCATOR$"}
---
id: registers-hooks
language: cpp
severity: warning
rule:
  kind: call_expression
  has: {field: function, regex: "(^|::)RegisterPrivateUse1HooksInterface$"}
---
id: has-a-guard
language: cpp
severity: warning
rule:
  kind: base_class_clause
  has: {regex: "^c10::impl::DeviceGuardImplInterface$"}
---
id: has-hooks
language: cpp
severity: warning
rule:
  kind: base_class_clause
  has: {regex: "^at::PrivateUse1HooksInterface$"}
---
id: exchanges-devices
language: cpp
severity: warning
rule:
  kind: function_declarator
  has: {field: declarator, regex: "(^|::)exchangeDevice$"}
  inside: {kind: function_definition, stopBy: {kind: compound_statement}}
---
id: makes-generators
language: cpp
severity: warning
rule:
  kind: function_declarator
  has: {field: declarator, regex: "(^|::)getNewGenerator$"}
  inside: {kind: function_definition, stopBy: {kind: compound_statement}}
---
id: synchronizes-streams
language: cpp
severity: warning
rule:
  kind: function_declarator
  has: {field: declarator, regex: "(^|::)synchronizeStream$"}
  inside: {kind: function_definition, stopBy: {kind: compound_statement}}
---
id: reduces-across-ranks
language: cpp
severity: warning
rule:
  kind: function_declarator
  has: {field: declarator, regex: "(^|::)allreduce$"}
  inside: {kind: function_definition, stopBy: {kind: compound_statement}}
