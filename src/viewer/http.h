/* The answers to HTTP requests. Nothing is served without the token, and no request names a file. */
#pragma once

#include "viewer/server.h"

#include <sys/types.h>

struct lws;

/* What is left to send of an answer. Zeroed, it is nothing. */
struct download {
    bool has_file;
    int file;
    off_t sent;
};

/* Sends the answer, or its head if a download follows. */
void http_answer(struct server *server, struct lws *connection, struct download *download);
/* For a request to change the protocol. If it may not, this sends the refusal. */
bool http_admits_socket(struct server *server, struct lws *connection, const char *protocol);

/* Sends the next block. Returns false when the connection should close. */
bool http_continue(struct lws *connection, struct download *download);
void http_end(struct download *download);
