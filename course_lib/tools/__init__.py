"""A Python function as a tool: its schema on the way to the model, the call, and its result on the way back."""
