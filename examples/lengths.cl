// The length of each vector in an array. docs/start-opencl.md builds and runs it.

kernel void lengths(global const float2 *vectors, global float *out) {
    size_t i = get_global_id(0);
    out[i] = hypot(vectors[i].x, vectors[i].y);
}
