#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void optional(half small, read_only pipe int packets, queue_t queue) {}
