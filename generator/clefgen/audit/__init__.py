"""`clefgen audit`: what the bindings cover, and what headers, devices and code have or need."""
