/* An allocator that keeps a list of its blocks, so that all can be freed at once, and that starts each on a line of the
 * cache. It must not move in memory. */
#pragma once

#include "base/allocator.h"

/* Comes before each block. */
typedef struct StcLedgerLink {
    struct StcLedgerLink *previous, *next;
    size_t size, offset; /* of the block, and from the start of what the source gave */
} StcLedgerLink;

typedef struct {
    StcAllocator source;
    StcLedgerLink ring;
} StcLedger;

void stc_ledger_init(StcLedger *ledger, StcAllocator source);

/* Each of these counts its own bytes. */
StcAllocator stc_ledger_allocator(StcLedger *ledger);

void stc_ledger_free_all(StcLedger *ledger);
