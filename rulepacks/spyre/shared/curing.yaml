# What several cures need.
define:
  # The parents in which an expression stands by itself, and the expressions that hold together anywhere.
  stands_alone(node): >-
    node.parent.kind in ["assignment", "augmented_assignment", "argument_list", "keyword_argument", "list", "tuple",
                         "expression_list", "parenthesized_expression", "return_statement", "pair", "expression_statement"]
    or node.parent.kind == "subscript" and node.parent.field("value") != node
  holds_together(node): >-
    node.kind in ["identifier", "attribute", "call", "subscript", "integer", "float", "parenthesized_expression", "list"]
  as_operand(node): copied(node) if holds_together(node) else f"({copied(node)})"
  without_parentheses(node): node.children[0] if node.kind == "parenthesized_expression" and node.line == node.end_line else node
  names_in_code(node): node.find("(identifier) @name")

  # A waived finding is not reported, and no other finding's cure may touch it.
  is_reported(id, node): any(finding.path == node.path and finding.line == node.line for finding in rule(id).findings)

  # A launch that the original goes through too is not ours to change.
  launch_calls(kernel): unique([launch.node for launch in kernel.launches if launch.node and launch.variant == none])
  original_launches: "[launch for original in originals for launch in original.launches if launch.node]"
  has_own_launches(kernel): >-
    all(call.kind == "call" and not any(launch.node == call for launch in original_launches) for call in launch_calls(kernel))
