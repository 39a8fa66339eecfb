#include "base/error.h"

#include "base/decimal.h"

#include <stdarg.h>
#include <string.h>

static _Thread_local char last_message[ERROR_MESSAGE_SIZE];

void error_format(const char *format, ...)
{
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    decimal_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_message, message, strlen(message) + 1);
}

const char *orbray_last_error(void)
{
    return last_message;
}
