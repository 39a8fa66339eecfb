# nvcc 12 takes GCC up to 14. glibc 2.28 is RHEL 8's.
c_compiler_version: ["14"]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
