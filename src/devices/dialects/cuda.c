#include "devices/dialects/cuda.h"

void cuda_print_kernel(Text *source, Dialect dialect, const KernelSource *kernel) {
    frame_print_head(source, dialect, kernel, "extern \"C\" __global__", "");
    text_append(source, ") {\n");
    frame_print_locals(source, dialect, kernel, "__shared__ ");
    frame_print_body(source, kernel, "(u64)blockIdx.x * blockDim.x + threadIdx.x");
}

const DialectDescriptor cuda_dialect = {
    .language = "CUDA",
    .prelude = CUDA_PRELUDE,
    .print_kernel = cuda_print_kernel,
    .global = "",
    .types =
        {
            CUDA_TYPES("#include <cuda_fp16.h>\n"),
            [TYPE_BF16] = {"__nv_bfloat16", "__ushort_as_bfloat16((u16)(x))",
                           "__bfloat16_as_ushort(x)", "#include <cuda_bf16.h>\n",
                           .pair = "__nv_bfloat162", "__low2bfloat16", "__high2bfloat16"},
        },
    .builtin_prefix = "",
    /* NVRTC and nvcc turn their optimiser off only for debugging. */
    .flags = {"", "-G", "--use_fast_math", "--ftz=true"},
    /* The nearest to --use_fast_math: -ffast-math would also assume NaN and infinity away. */
    .clang_flags = {"-O3", "-O0", "-fcuda-approx-transcendentals -fcuda-flush-denormals-to-zero",
                    "-fcuda-flush-denormals-to-zero"},
    .multiprocessor_id = "DEVICE_FUNCTION u32 multiprocessor_id(void) {\n"
                         "    u32 id;\n"
                         "    asm volatile(\"mov.u32 %0, %%smid;\" : \"=r\"(id));\n"
                         "    return id;\n}\n",
    .has_assemblers = true,
};
