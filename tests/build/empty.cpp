// Compiled with -include, to see one header alone.
