#ifndef KERNEL_ESCAPE_LIST_H
#define KERNEL_ESCAPE_LIST_H

#define escape_KERNELS(K_ENTRY)                 \
    K_ENTRY(escape_list, list_params, 3, 256)   \
    K_ENTRY(escape_color, color_params, 5, 256) \
    K_ENTRY(escape_channel, channel_params, 3, 256)

#endif
