#pragma once

#include <stdio.h>

/* Fails unless docs/`name` holds what `print` writes. With ORBRAY_UPDATE_DOCS set, it rewrites the file first. */
void assert_page_is_current(const char *name, void (*print)(FILE *page));
