/* libwebsockets, loaded when the viewer starts: linking it and its OpenSSL would add 2 to 3 ms to every command. */
#pragma once

#include <libwebsockets.h>
#include <orbray/orbray.h>

#define WEBSOCKETS_FUNCTIONS(F)              \
    F(lws_set_log_level)                     \
    F(lws_create_context)                    \
    F(lws_context_destroy)                   \
    F(lws_context_user)                      \
    F(lws_get_context)                       \
    F(lws_create_vhost)                      \
    F(lws_get_vhost_listen_port)             \
    F(lws_service)                           \
    F(lws_cancel_service)                    \
    F(lws_callback_on_writable)              \
    F(lws_callback_on_writable_all_protocol) \
    F(lws_set_timeout)                       \
    F(lws_hdr_total_length)                  \
    F(lws_hdr_copy)                          \
    F(lws_get_urlarg_by_name)                \
    F(lws_frame_is_binary)                   \
    F(lws_is_final_fragment)                 \
    F(lws_write)

#define WEBSOCKETS_MEMBER(name) __typeof__(name) *(name);

extern struct websockets {
    WEBSOCKETS_FUNCTIONS(WEBSOCKETS_MEMBER)
} websockets;

/* Fills `websockets`. */
orbray_status websockets_load(void);
