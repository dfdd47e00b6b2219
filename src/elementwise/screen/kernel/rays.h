/* The screen of a search, for the host and for a device. Every product in it is fused or exact, so
 * both get the same bits. */

enum { RAY_NODES = 4 };

/* The exact value along a ray is lead + rest(point) ULP. */
typedef struct {
    double lead;
    double nodes[RAY_NODES - 1], terms[RAY_NODES]; /* of the rest, in Newton's form */
    double to_ulp[2]; /* two powers of two, whose product may not be a double */
    double lead_in_ulp;
    int64_t lead_exponent;  /* of `lead_in_ulp`, were the lead normal; with a double's bias */
    int64_t least_exponent; /* the same for the smallest normal number */
} RayCurve;

SCREEN_FUNCTION double curve_rest(GLOBAL const RayCurve *curve, uint32_t point) {
    const double t = (double)point;
    return fma(t - curve->nodes[0],
               fma(t - curve->nodes[1], fma(t - curve->nodes[2], curve->terms[3], curve->terms[2]),
                   curve->terms[1]),
               curve->terms[0]);
}

/* The error in ULP of the exact value's own binade, as the bits of a double: those order as the
 * errors do, and put a NaN last. */
SCREEN_FUNCTION uint64_t curve_error_bits(GLOBAL const RayCurve *curve, uint32_t point,
                                          double got) {
    const double rest = curve_rest(curve, point);
    const int64_t exponent = (int64_t)(f64_to_bits(curve->lead_in_ulp + rest) >> 52 & 0x7ff);
    const int64_t shift = curve->lead_exponent -
                          (exponent < curve->least_exponent ? curve->least_exponent : exponent);
    const double error = ((got - curve->lead) * curve->to_ulp[0] * curve->to_ulp[1] - rest) *
                         f64_from_bits((uint64_t)(1023 + (shift < 1023 ? shift : 1023)) << 52);
    const uint64_t bits = f64_to_bits(error) << 1 >> 1, infinity = (uint64_t)0x7ff << 52;
    return bits < infinity ? bits : infinity;
}

enum { RAY_OPERANDS = 3, RAY_PARTS = 4 };

/* A ray as a device gets it. Its points lie in each column from `offset` on. */
typedef struct {
    uint64_t start[RAY_OPERANDS], moving, stride, points, offset, fitted;
    RayCurve curve;
} LaidRay;

/* The worst point of a part of a ray: the first, of equals. */
typedef struct {
    uint64_t error_bits, point, result;
} Nominee;
