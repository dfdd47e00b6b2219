/* The tiers. Each routine gets shapes by its level, and a spread of the options that it takes. */

#include "suites/blas/suite.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Tier tier;
    StringList *names;
    json_t *seen;
} Listing;

/* Drops a name whose parts do not go together, or that is listed already. */
static void add(const Listing *listing, const char *name) {
    BlasCase test;
    if (blas_case_parse(name, &test, &(Error){0})) {
        char *canonical = blas_case_name(&test);
        if (json_object_get(listing->seen, canonical) == NULL) {
            json_object_set_new(listing->seen, canonical, json_true());
            list_add(listing->names, canonical);
        }
        free(canonical);
    }
}

/* Every choice of one word from each group; spaces part the groups and '|' the words, of which '-'
 * is none. */
static void add_each(const Listing *listing, const char *start, const char *groups) {
    if (*groups == '\0') {
        add(listing, start);
        return;
    }
    const char *end = groups + strcspn(groups, " ");
    for (const char *word = groups; word < end; word += strcspn(word, "| ") + 1) {
        const int length = (int)strcspn(word, "| ");
        char *name =
            *word == '-' ? string_copy(start) : string_printf("%s.%.*s", start, length, word);
        add_each(listing, name, end + (*end == ' '));
        free(name);
    }
}

static const struct {
    const char *argument, *words;
} choices[] = {
    {"trans", "-|transa|conja"},
    {"transa", "-|transa|conja"},
    {"transb", "-|transb|conjb"},
    {"uplo", "-|upper"},
    {"side", "-|right"},
    {"diag", "-|unit"},
    /* Those so far are listed in every combination, and the rest are drawn. */
    {"lda", "-|pad1|pad3|align16"},
    {"incx", "-|-|incx2|incx-1|incx-3|incx37"},
    {"incy", "-|-|incy3|incy-1|incy-2|incy41"},
    {"alpha", "-|-|-|alpha1|alpha0"},
    {"beta", "-|beta0|beta0|beta1"},
    {"n", "-|-|off1x1x1|off3x0x1|off2x5"},
    {"A", "-|-|-|-|row"},
    {"n", "-|-|-|-|-|-|-|cblas|x64|edge|devscalars|threads2"},
};
enum { FORMS = 6 };

static void draw_word(const char *words, char before, Random *random, Text *name) {
    StringList list = {0};
    list_split(&list, words, "|");
    const char *word = list.items[random_below(random, list.count)];
    if (*word != '-') {
        text_printf(name, "%c%s", before, word);
    }
    list_free(&list);
}

static void add_drawn(const Listing *listing, const BlasRoutine *routine, const char *stem,
                      size_t sizes, uint32_t count) {
    static const char *const sides[] = {"1|2|3|4|5|7|8|9|13|15|16|17|23|31|32|33|47|63|64|65",
                                        "1|3|8|17|31|33|64|65|95|127|128|129|191|255|256|257"};
    Random random = random_for(stem, 0);
    for (uint32_t i = 0; i < count; i++) {
        Text name = {0};
        text_append(&name, stem);
        for (size_t k = 0; k < sizes; k++) {
            const bool band =
                k > 1 ? sizes == 4 : k == 1 && routine->level == 2 && routine_takes(routine, "k");
            draw_word(band ? "0|1|2|5|16|70" : sides[i >= 6 && i % 4 == 3], k > 0 ? 'x' : '.',
                      &random, &name);
        }
        for (size_t k = 0; k < COUNT_OF(choices); k++) {
            if (routine_takes(routine, choices[k].argument)) {
                draw_word(choices[k].words, '.', &random, &name);
            }
        }
        add(listing, name.data);
        text_free(&name);
    }
}

static void add_vector_cases(const Listing *listing, const char *stem) {
    for (int length = 0; length <= (listing->tier == TIER_QUICK ? 17 : 260); length++) {
        char *name = string_printf("%s.%d", stem, length);
        add(listing, name);
        free(name);
    }
    add_each(listing, stem, "2|4|37 incx-1|incx0|incy0|incx2.off1|cblas|edge|nan|inf");
    add_each(listing, stem,
             listing->tier == TIER_QUICK ? "1031" : "1031|65537|300001 -|incx3|threads2|x64");
    if (listing->tier > TIER_QUICK) { /* past 2^31 bytes, and past 2^31 elements */
        add_each(listing, stem, "3 incx270000000|incy270000000|incx1073741825|incx2147483649.x64");
    }
}

static void add_routine(const Listing *listing, const BlasRoutine *routine, const char *type) {
    static const uint32_t drawn[TIER_COUNT][3] = {{2, 4, 6}, {60, 120, 240}, {200, 600, 1500}};
    static const char *const shapes[] = {"1", "33", "33x17", "33x17x9", "33x17x2x5"};
    static const char *const empty[] = {"1", "0", "0x5|5x0", "0x5x3|5x0x3|5x3x0",
                                        "0x5x1x1|5x0x1x1"};
    char *stem = string_printf("blas.%s.%s", routine->name, type);
    int64_t *unused[4];
    const size_t sizes = blas_sizes(&(BlasSettings){routine}, unused);
    Text forms = {0};
    text_append(&forms, shapes[sizes]);
    for (size_t k = 0; k < FORMS; k++) {
        if (routine_takes(routine, choices[k].argument)) {
            text_printf(&forms, " %s", choices[k].words);
        }
    }
    text_append(&forms,
                listing->tier > TIER_QUICK ? " -|row|beta0|pad3|x64|edge|devscalars|cblas" : "");
    add_each(listing, stem, forms.data);
    add_each(listing, stem, empty[sizes]);
    if (routine->level == 1 && sizes > 0) {
        add_vector_cases(listing, stem);
    } else if (sizes > 0) {
        add_each(listing, stem, "19 beta0|alpha0|nan|inf|row");
    }
    if (routine->level > 1 && listing->tier > TIER_QUICK) {
        add_each(listing, stem, "3 lda270000000|ldb270000000|ldc270000000|lda1073741825");
        add_each(listing, stem, "9 b1|b5|b70 -|pointers|pad3|stride0|x64");
    }
    add_drawn(listing, routine, stem, sizes,
              sizes > 0 ? drawn[listing->tier][routine->level - 1] : 0);
    text_free(&forms);
    free(stem);
}

/* Types and shapes, and the options to try on them. */
static const char *const products[][2] = {
    {"f32|f64|c32|c64 33x17x65|5x3x1025", "-|b3|b3.pointers|pedantic|ex|emulated"},
    {"f32 64x48x257", "tf32|viaf16|viabf16|bias|relu|bias.relu.apart|devscalars"},
    {"f32|f64 2x2x2", "b65537"},
    {"f32 512x384x257", "-|transa"},
    {"f16|bf16 64x48x32|33x17x65|8x8x1025", "-|tof32|sumf16|strict|bias.relu|tof32.b3 -|transa"},
    {"i8 64x48x32|16x8x1028 transa", "-|toi8|tof32"},
    {"e4m3|e5m2 64x48x32|16x16x1040 transa",
     "-|tobf16|tof16.bias|scaled|scaled.toe4m3|fastsum|bye4m3"},
    /* The fastest kernels take only aligned columns. */
    {"f16 128x128x1025 transa tof32 -|align8", "sweep"},
    /* From here on, not in the quick tier. */
    {"f32|f64|c32|c64|bf16 72x40x1025 align8", "sweep"},
    {"f16 257x129x67|1x512x513|512x1x513|24x200x2056 align8", "sweep"},
    {"bf16 64x64x4099 transa|transb align8 tof32 beta0", "sweep"},
    {"i8|e4m3 128x128x1040 transa", "sweep"},
    {"f16|bf16 127x129x255|128x256x64|1x1x4099|264x8x520|17x1031x9 -|transa -|transb -|tof32",
     "-|beta0|align8|off1x1x1|bias|relu.apart|row|b3|b3.pointers|x64|strict"},
    {"f32|f64|c32|f16 1024x1024x1024|1023x1025x1027|4099x33x2049|31x29x70001 -|transa -|transb",
     "-|beta0"},
    {"f32|f16 3x2x5",
     "b65535|b65536|b65537.pointers|b131073|b3.stride270000000|b3.stride20x20x1073741825"},
    /* And these only in the full tier. */
    {"f32|f64|c32|c64|f16|bf16 128x128x1025|257x129x67|1x512x513|512x1x513|64x64x4099 -|transa",
     "-|align8 sweep"},
    {"f16|bf16 128x128x512|256x72x1000|24x200x2056 -|transa -|transb -|tof32", "sweep"},
    {"i8|e4m3 256x64x4112 transa", "sweep"},
    {"f32|f16|bf16 4096x4096x4096|8192x8192x8192", "-|tof32"},
    {"f32|f16 3x2x5", "b2.stride2147483649|ldc2147483649.x64"},
};

void blas_list(Tier tier, StringList *names) {
    static const char *const types[] = {"f32", "f64", "c32", "c64"};
    static const size_t product_rows[TIER_COUNT] = {8, 15, COUNT_OF(products)};
    const Listing listing = {tier, names, json_object()};
    /* A type at a time, since a library may compile a program for several routines. */
    for (size_t type = 0; type < COUNT_OF(types); type++) {
        for (size_t i = 0; i < blas_routine_count; i++) {
            if (strchr(blas_routines[i].types, "sdcz"[type]) != NULL) {
                add_routine(&listing, &blas_routines[i], types[type]);
            }
        }
    }
    for (size_t i = 0; i < product_rows[tier]; i++) {
        char *groups = string_printf("%s %s", products[i][0], products[i][1]);
        add_each(&listing, "blas.gemm", groups);
        free(groups);
    }
    json_decref(listing.seen);
}
