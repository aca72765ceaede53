#include "base/ledger.h"

#include <string.h>

/* Slack after a block would hide an overrun from the sanitizer. */
#if defined(__SANITIZE_ADDRESS__)
enum { ALIGNMENT = 8 };
#else
enum { ALIGNMENT = 64 };
#endif

/* The source aligns to 8 bytes. */
static size_t with_overhead(size_t size) { return size ? size + sizeof(StcLedgerLink) + ALIGNMENT - 8 : 0; }

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    StcLedger *ledger = context;
    StcLedgerLink old = block ? ((StcLedgerLink *)block)[-1] : (StcLedgerLink){&ledger->ring, ledger->ring.next, 0, 0};
    char *start = ledger->source.resize(ledger->source.context, block ? (char *)block - old.offset : NULL,
                                        with_overhead(old_size), with_overhead(new_size));
    if (new_size == 0) {
        old.previous->next = old.next;
        old.next->previous = old.previous;
    }
    if (new_size == 0 || !start) return NULL;
    size_t offset = sizeof old + (0 - ((uintptr_t)start + sizeof old)) % ALIGNMENT;
    if (block && offset != old.offset)
        memmove(start + offset, start + old.offset, old_size < new_size ? old_size : new_size);
    StcLedgerLink *link = (StcLedgerLink *)(start + offset) - 1;
    *link = (StcLedgerLink){old.previous, old.next, new_size, offset};
    link->previous->next = link->next->previous = link;
    return link + 1;
}

void stc_ledger_init(StcLedger *ledger, StcAllocator source) {
    *ledger = (StcLedger){source, {&ledger->ring, &ledger->ring, 0, 0}};
}

StcAllocator stc_ledger_allocator(StcLedger *ledger) { return (StcAllocator){resize, ledger, 0}; }

void stc_ledger_free_all(StcLedger *ledger) {
    StcLedgerLink *ring = &ledger->ring;
    while (ring->next != ring) resize(ledger, ring->next + 1, ring->next->size, 0);
}
