#include "base/suggest.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_COMPARED = 96 };

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(const char *left, const char *right) {
    const size_t rows = strnlen(left, LONGEST_COMPARED);
    const size_t columns = strnlen(right, LONGEST_COMPARED);
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = smaller(best, cost[i - 1][j - 1] + !same_letter(left[i - 1], right[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(left[i - 1], right[j - 2]) &&
                same_letter(left[i - 2], right[j - 1])) {
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

/* Among words equally far, one that starts like the typed word is the likelier, and then one of
 * the same letters. */
static size_t remoteness(const char *typed, const char *word) {
    size_t shared = 0;
    while (shared < LONGEST_COMPARED && typed[shared] != '\0' &&
           same_letter(typed[shared], word[shared])) {
        shared++;
    }
    const size_t rank =
        edit_distance(typed, word) * (LONGEST_COMPARED + 1) + (LONGEST_COMPARED - shared);
    const bool same_letters =
        typed[strspn(typed, word)] == '\0' && word[strspn(word, typed)] == '\0';
    return 2 * rank + !same_letters;
}

const char *suggest_nearest(const char *typed, const StringList *words) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < words->count; i++) {
        const size_t distance = remoteness(typed, words->items[i]);
        if (distance < least) {
            least = distance;
            nearest = words->items[i];
        }
    }
    return nearest;
}

bool suggest_unknown(Error *error, const char *what, const char *typed, const StringList *words) {
    const char *nearest = suggest_nearest(typed, words);
    if (nearest == NULL) {
        return error_set(error, ERROR_USAGE, "unknown %s '%.200s'", what, typed);
    }
    return error_set(error, ERROR_USAGE, "unknown %s '%.200s'; did you mean '%s'?", what, typed,
                     nearest);
}

bool suggest_unknown_among(Error *error, const char *what, const char *typed, const char *words) {
    StringList list = {0};
    list_split(&list, words, " ");
    suggest_unknown(error, what, typed, &list);
    list_free(&list);
    return false;
}

/* Appends `name` to `folder` or, if that does not exist, the nearest entry that does. */
static bool append_nearest_entry(Text *folder, const char *name) {
    char *typed = string_printf("%s%s", text_string(folder), name);
    const bool exists = *name == '\0' || access(typed, F_OK) == 0;
    free(typed);
    if (exists) {
        text_append(folder, name);
        return true;
    }
    DIR *listing = opendir(folder->length > 0 ? folder->data : ".");
    if (listing == NULL) {
        return false;
    }
    StringList entries = {0};
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (entry->d_name[0] != '.' || name[0] == '.') {
            list_add(&entries, entry->d_name);
        }
    }
    closedir(listing);
    const char *nearest = suggest_nearest(name, &entries);
    const bool close = nearest != NULL && 2 * edit_distance(name, nearest) <= strlen(name);
    if (close) {
        text_append(folder, nearest);
    }
    list_free(&entries);
    return close;
}

bool suggest_path(Error *error, const char *what, const char *path) {
    const int cause = errno;
    StringList parts = {0};
    list_split(&parts, path, "/");
    Text nearest = {0};
    bool found = cause == ENOENT;
    for (size_t i = 0; found && i < parts.count; i++) {
        text_append(&nearest, i > 0 ? "/" : "");
        found = append_nearest_entry(&nearest, parts.items[i]);
    }
    if (found && strcmp(text_string(&nearest), path) != 0) {
        error_set(error, ERROR_USAGE, "%s '%s': %s; did you mean '%s'?", what, path,
                  strerror(cause), text_string(&nearest));
    } else {
        error_set(error, ERROR_USAGE, "%s '%s': %s", what, path, strerror(cause));
    }
    text_free(&nearest);
    list_free(&parts);
    return false;
}
