#include "base/ledger.h"

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    StcLedger *ledger = context;
    StcLedgerLink *old = block ? (StcLedgerLink *)block - 1 : NULL;
    StcLedgerLink place = old ? *old : (StcLedgerLink){&ledger->ring, ledger->ring.next, 0};
    StcLedgerLink *link = ledger->source.resize(ledger->source.context, old, old ? sizeof *old + old_size : 0,
                                                new_size ? sizeof *old + new_size : 0);
    if (new_size == 0) {
        place.previous->next = place.next;
        place.next->previous = place.previous;
    }
    if (new_size == 0 || !link) return NULL;
    *link = (StcLedgerLink){place.previous, place.next, new_size};
    link->previous->next = link->next->previous = link;
    return link + 1;
}

void stc_ledger_init(StcLedger *ledger, StcAllocator source) {
    *ledger = (StcLedger){source, {&ledger->ring, &ledger->ring, 0}};
}

StcAllocator stc_ledger_allocator(StcLedger *ledger) { return (StcAllocator){resize, ledger, 0}; }

void stc_ledger_free_all(StcLedger *ledger) {
    StcLedgerLink *ring = &ledger->ring;
    while (ring->next != ring) resize(ledger, ring->next + 1, (size_t)ring->next->size, 0);
}
