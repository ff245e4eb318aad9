"""Where requests go: the simulator, a local model or Claude. `clients.connect` is the way in."""
