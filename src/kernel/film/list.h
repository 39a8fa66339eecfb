#ifndef KERNEL_FILM_LIST_H
#define KERNEL_FILM_LIST_H

#define film_KERNELS(K_ENTRY)

#endif
