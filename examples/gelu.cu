// A fast GELU: one polynomial and one exponential, in place of erff.
//
//   assay run math.gelu.f32 --impl examples/gelu.cu --max-abs 1e-6 --tier full

__device__ float gelu(float x) {
    // erfc(|x| / sqrt(2)) / 2, by formula 7.1.26 of Abramowitz and Stegun.
    const float size = fminf(fabsf(x), 16.0f);
    const float t = __fdividef(1.0f, fmaf(0.23164189f, size, 1.0f));
    float sum = fmaf(0.53070271f, t, -0.72657601f);
    sum = fmaf(sum, t, 0.71070687f);
    sum = fmaf(sum, t, -0.14224837f);
    sum = fmaf(sum, t, 0.12741480f);
    const float tail = sum * t * exp2f(-0.72134752f * size * size);
    return x * (x < 0.0f ? tail : 1.0f - tail);
}
