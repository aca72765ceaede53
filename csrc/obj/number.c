#include "obj/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXACT_DIGITS = 15, EXACT_POWER = 22, KEPT_DIGITS = 40 };

/* digits * 10^exponent, with no leading zero */
typedef struct {
    char digits[KEPT_DIGITS + 24]; /* with room to print the exponent */
    int count;
    int64_t exponent;
} Decimal;

static bool starts_with_digit(const StcObjWord *word) {
    return word->start < word->end && *word->start >= '0' && *word->start <= '9';
}

static bool take(StcObjWord *word, char wanted) {
    bool found = word->start < word->end && *word->start == wanted;
    word->start += found;
    return found;
}

static bool take_is_negative(StcObjWord *word) { return !take(word, '+') && take(word, '-'); }

bool stc_obj_take_integer(StcObjWord *word, int64_t *integer) {
    bool negative = take_is_negative(word);
    if (!starts_with_digit(word)) return false;
    int64_t size = 0;
    for (; starts_with_digit(word); word->start++) {
        if (size < INT64_C(100000000000)) size = 10 * size + (*word->start - '0');
    }
    *integer = negative ? -size : size;
    return true;
}

static bool take_digits(StcObjWord *word, Decimal *decimal, bool is_fraction) {
    bool found = starts_with_digit(word);
    for (; starts_with_digit(word); word->start++) {
        decimal->exponent -= is_fraction;
        if (decimal->count == KEPT_DIGITS) {
            decimal->exponent++;
        } else if (decimal->count > 0 || *word->start != '0') {
            decimal->digits[decimal->count++] = *word->start;
        }
    }
    return found;
}

static double nearest_double(Decimal *decimal) {
    if (decimal->count == 0) return 0;
    if (decimal->count <= EXACT_DIGITS && llabs(decimal->exponent) <= EXACT_POWER) {
        /* Both are exact, so the result is rounded once. */
        double whole = 0, power = 1;
        for (int i = 0; i < decimal->count; i++) whole = 10 * whole + (decimal->digits[i] - '0');
        for (int64_t i = llabs(decimal->exponent); i > 0; i--) power *= 10;
        return decimal->exponent < 0 ? whole / power : whole * power;
    }
    /* Written with no decimal point, a number means the same to strtod in every locale. */
    int exponent = (int)stc_clamp((double)decimal->exponent, -9999, 9999);
    snprintf(decimal->digits + decimal->count, sizeof decimal->digits - KEPT_DIGITS, "e%d", exponent);
    return strtod(decimal->digits, NULL);
}

bool stc_obj_read_number(StcObjWord word, double *number) {
    Decimal decimal = {.count = 0};
    bool negative = take_is_negative(&word);
    bool has_whole = take_digits(&word, &decimal, false);
    bool has_fraction = take(&word, '.') && take_digits(&word, &decimal, true);
    if (!has_whole && !has_fraction) return false;
    int64_t exponent = 0;
    if ((take(&word, 'e') || take(&word, 'E')) && !stc_obj_take_integer(&word, &exponent)) return false;
    if (word.start != word.end) return false;
    decimal.exponent += exponent;
    double size = nearest_double(&decimal);
    *number = negative ? -size : size;
    return true;
}
