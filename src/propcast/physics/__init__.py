"""Published equations as pure functions on arrays."""
