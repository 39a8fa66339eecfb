#include "viewer/websockets.h"

#include "base/error.h"

#include <dlfcn.h>

struct websockets websockets;

orbray_status websockets_load(void)
{
    void *library = dlopen(WEBSOCKETS_SONAME, RTLD_NOW);
#define FIND_FUNCTION(name) &&(websockets.name = dlsym(library, #name))
    if (library WEBSOCKETS_FUNCTIONS(FIND_FUNCTION))
        return ORBRAY_OK;
    return error_set(ORBRAY_ERROR_OUTPUT, "the viewer needs libwebsockets: %s", dlerror());
}
