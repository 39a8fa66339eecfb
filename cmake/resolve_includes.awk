# Writes one kernel module for OpenCL as a single text, with each #include "..." replaced by the file. Conditions are
# left for the device's compiler, and #line keeps its log pointing at the real files.
# Variables: root (the folder that includes start from), module, output.

# `certain` is false under a condition: the compiler may skip this copy, so a later include needs its own.
function copy(name, certain,    path, line, number, depth, parts, status) {
    if (name in copied)
        return
    if (certain)
        copied[name] = 1
    path = root "/" name
    print "#line 1 \"" name "\"" > output
    while ((status = (getline line < path)) > 0) {
        number++
        depth += (line ~ /^#if/) - (line ~ /^#endif/)
        if (line ~ /^#include "/) {
            split(line, parts, "\"")
            # The first level is the include guard.
            copy(parts[2], certain && depth <= 1)
        } else {
            print line > output
        }
        if (line ~ /^#(include "|elif|else|endif)/)
            print "#line " number + 1 " \"" name "\"" > output
    }
    if (status < 0) {
        print "cannot read " path > "/dev/stderr"
        exit 1
    }
    close(path)
}

BEGIN {
    print "#define KERNEL_MODULE " module > output
    copy("kernel/" module "/kernels.h", 1)
    copy("device/opencl/entries.cl", 1)
}
