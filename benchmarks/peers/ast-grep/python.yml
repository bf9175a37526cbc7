# Ten things that a PyTorch backend does in Python. speed.py times the search for them.
id: names-the-device
language: python
severity: warning
rule: {pattern: torch.utils.rename_privateuse1_backend($$$ARGUMENTS)}
---
id: registers-a-device-module
language: python
severity: warning
rule: {pattern: torch._register_device_module($$$ARGUMENTS)}
---
id: generates-tensor-methods
language: python
severity: warning
rule: {pattern: torch.utils.generate_methods_for_privateuse1_backend($$$ARGUMENTS)}
---
id: registers-a-process-group
language: python
severity: warning
rule: {pattern: $OWNER.register_backend($$$ARGUMENTS)}
---
id: registers-with-dynamo
language: python
severity: warning
rule: {pattern: register_interface_for_device($$$ARGUMENTS)}
---
id: registers-with-inductor
language: python
severity: warning
rule: {pattern: register_device_op_overrides($$$ARGUMENTS)}
---
id: registers-serialization
language: python
severity: warning
rule: {pattern: $OWNER.register_package($$$ARGUMENTS)}
---
id: has-a-device-interface
language: python
severity: warning
rule:
  kind: class_definition
  has: {field: superclasses, has: {regex: "^DeviceInterface$"}}
---
id: lists-autocast-types
language: python
severity: warning
rule:
  kind: function_definition
  has: {field: name, regex: "^get_amp_supported_dtype$"}
---
id: seeds-every-device
language: python
severity: warning
rule:
  kind: function_definition
  has: {field: name, regex: "^manual_seed_all$"}
