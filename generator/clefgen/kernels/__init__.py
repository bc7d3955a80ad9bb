"""`clefgen kernels`: files of OpenCL C --embed--> sources --libclang--> model --render--> one C++ header."""
