"""What a running program is made of: values, variables, stacks and its own text."""
