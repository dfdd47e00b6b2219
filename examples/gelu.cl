// A fast GELU: one polynomial and one exponential, in place of erf.
//
//   assay run math.gelu.f32 --impl examples/gelu.cl --max-abs 1e-6 --tier full

float gelu(float x) {
    // erfc(|x| / sqrt(2)) / 2, by formula 7.1.26 of Abramowitz and Stegun.
    const float size = fmin(fabs(x), 16.0f);
    const float t = 1.0f / fma(0.23164189f, size, 1.0f);
    float sum = fma(0.53070271f, t, -0.72657601f);
    sum = fma(sum, t, 0.71070687f);
    sum = fma(sum, t, -0.14224837f);
    sum = fma(sum, t, 0.12741480f);
    const float tail = sum * t * exp2(-0.72134752f * size * size);
    return x * (x < 0.0f ? tail : 1.0f - tail);
}
