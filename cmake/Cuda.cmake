target_sources(orbray PRIVATE src/device/cuda/absent.c)
