"""From bytes to handlers: drivers, the input manager and the dispatcher."""
