kernel void sample(read_only image2d_t image, sampler_t sampler, global uint4* out) {
    *out = read_imageui(image, sampler, (int2)(1, 0));
}
