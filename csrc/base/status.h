/* How a call into the core ended. After a failure, everything is still whole. */
#pragma once

typedef enum {
    STC_OK,
    STC_OUT_OF_MEMORY,
    STC_TOO_MANY_PAIRS,
    STC_SCRIPT_FAILED,
} StcStatus;
