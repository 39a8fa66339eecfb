/* Single instructions of NVIDIA's GPUs that neither CUDA nor OpenCL names. */
#ifndef KERNEL_COMPAT_PTX_H
#define KERNEL_COMPAT_PTX_H

K_FN float k_fast_sqrt(float x)
{
    __asm__("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

K_FN float k_fast_rsqrt(float x)
{
    __asm__("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

K_FN float k_fast_inverse(float x)
{
    __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

#endif
