#include "triage/rules.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *layer_name(Layer layer) {
    static const char *const names[] = {"undetermined", "none", "library", "wrapper", "driver"};
    return names[layer];
}

const char *evidence_name(const Evidence *evidence) {
    static const char *const kinds[] = {"variant",       "switch",     "other-driver",
                                        "other-library", "underlying", "checker"};
    static const char *const factors[] = {"variant",   "memory",    "literal",   "scalar",
                                          "vector",    "optimizer", "assembler", "compiler",
                                          "interface", "contention"};
    return evidence->kind == EVIDENCE_VARIANT ? factors[evidence->factor] : kinds[evidence->kind];
}

const char *sighting_name(const Evidence *evidence) {
    static const char *const names[] = {"not run", "passes", "fails", "fails otherwise"};
    static const char *const checks[] = {"not run", "clean", "defect", "not run"};
    return (evidence->kind == EVIDENCE_CHECKER ? checks : names)[evidence->sighting];
}

static const Evidence *find(const Facts *facts, EvidenceKind kind, Factor factor,
                            Sighting sighting) {
    for (size_t i = 0; i < facts->evidence_count; i++) {
        const Evidence *evidence = &facts->evidence[i];
        if (evidence->kind == kind && evidence->factor == factor &&
            evidence->sighting == sighting) {
            return evidence;
        }
    }
    return NULL;
}

static const Evidence *passes(const Facts *facts, EvidenceKind kind) {
    return find(facts, kind, FACTOR_NONE, SIGHTING_PASSES);
}

static const Evidence *fails(const Facts *facts, EvidenceKind kind) {
    return find(facts, kind, FACTOR_NONE, SIGHTING_FAILS);
}

static const Evidence *cured_by(const Facts *facts, Factor factor) {
    return find(facts, EVIDENCE_VARIANT, factor, SIGHTING_PASSES);
}

/* The variant exists, and gave no answer. */
static bool unanswered(const Facts *facts, Factor factor) {
    return find(facts, EVIDENCE_VARIANT, factor, SIGHTING_NONE) != NULL ||
           find(facts, EVIDENCE_VARIANT, factor, SIGHTING_OTHER) != NULL;
}

static bool has_variant(const Facts *facts, Factor factor) {
    return unanswered(facts, factor) || cured_by(facts, factor) != NULL ||
           find(facts, EVIDENCE_VARIANT, factor, SIGHTING_FAILS) != NULL;
}

/* How many drivers of other makers fail too; 0 if the case passes on any target. */
static size_t foreign_failures(const Facts *facts) {
    size_t count = 0;
    for (size_t i = 0; i < facts->evidence_count; i++) {
        const Evidence *evidence = &facts->evidence[i];
        count += evidence->kind == EVIDENCE_DRIVER && evidence->sighting == SIGHTING_FAILS &&
                 evidence->foreign && !evidence->twin;
    }
    return passes(facts, EVIDENCE_DRIVER) == NULL ? count : 0;
}

static Conclusion PRINTF_LIKE(4, 5)
    verdict(Layer layer, const char *part, const char *rule, const char *format, ...) {
    Conclusion conclusion = {.layer = layer, .part = part, .rule = rule};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(conclusion.sentence, sizeof conclusion.sentence, format, arguments);
    va_end(arguments);
    return conclusion;
}

static Conclusion undetermined(const char *rule, const char *seen, const char *next) {
    Conclusion conclusion = verdict(LAYER_UNDETERMINED, NULL, rule,
                                    "The layer is undetermined: %s. To decide, %s.", seen, next);
    conclusion.next = next;
    return conclusion;
}

static const char *const parts[][2] = {
    {"math-library", "'s math library"},
    {"front-end", "'s front end"},
    {"optimizer", "'s optimiser"},
    {"constant-folder", "'s constant folder"},
    {"vector-code", "'s vector code"},
    {"assembler", "'s assembler"},
    {"work-group-compiler", "'s work-group compiler"},
    {"runtime", "'s runtime"},
};

const char *part_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (string_equal(parts[i][0], name)) {
            return parts[i][0];
        }
    }
    return NULL;
}

/* What follows "The driver". */
static const char *part_in_words(const char *part) {
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (string_equal(parts[i][0], part)) {
            return parts[i][1];
        }
    }
    return "";
}

static Conclusion driver_part(const char *part, const char *rule, const Evidence *cure) {
    return verdict(LAYER_DRIVER, part, rule,
                   "The driver%s is at fault: the same inputs pass with one thing changed (%s).",
                   part_in_words(part), cure->change);
}

/* With no library above it only the driver can be at fault. The narrowest cure names the part: the
 * optimiser also folds constants, and the assembler sees the work of both. */
static Conclusion judge_device(const Facts *facts) {
    static const struct {
        Factor factor;
        const char *part;
        const char *rule;
    } cures[] = {
        {FACTOR_ASSEMBLER, "assembler", "assembler"},
        {FACTOR_MEMORY, "constant-folder", "literals-only"},
        {FACTOR_OPTIMIZER, "optimizer", "optimizer"},
        {FACTOR_SCALAR, "vector-code", "vectors-only"},
        {FACTOR_COMPILER, "front-end", "compiler"},
    };
    for (size_t i = 0; i < COUNT_OF(cures); i++) {
        const Evidence *cure = cured_by(facts, cures[i].factor);
        if (cure != NULL) {
            return driver_part(cures[i].part, cures[i].rule, cure);
        }
    }
    const Evidence *cure = passes(facts, EVIDENCE_SWITCH);
    if (cure != NULL) {
        return driver_part(cure->part, "switch", cure);
    }
    if (foreign_failures(facts) >= 2) {
        return undetermined("fails-everywhere",
                            "it fails on every driver tried, which is how a wrong test looks too",
                            "read the promise that is cited against the reproducer's output");
    }
    const bool calls_a_function =
        has_variant(facts, FACTOR_MEMORY) || has_variant(facts, FACTOR_LITERAL);
    const bool ruled_out = !unanswered(facts, FACTOR_MEMORY) && !unanswered(facts, FACTOR_SCALAR) &&
                           find(facts, EVIDENCE_VARIANT, FACTOR_OPTIMIZER, SIGHTING_FAILS) != NULL;
    if (facts->gave_numbers && calls_a_function && ruled_out) {
        return verdict(LAYER_DRIVER, "math-library", "every-path",
                       "The driver's math library is at fault: the result stays wrong for a scalar "
                       "from memory and with the optimiser off.");
    }
    return verdict(LAYER_DRIVER, NULL, "no-library",
                   "The driver is at fault, since no library lies between it and the test; no "
                   "experiment singles out a part.");
}

/* A whole program has no library in it. With every optimiser off, the front end is what is left. */
static Conclusion judge_compiler(const Facts *facts) {
    const Evidence *cure = passes(facts, EVIDENCE_SWITCH);
    if (cure != NULL && cured_by(facts, FACTOR_ASSEMBLER) == NULL) {
        return driver_part(cure->part, "switch", cure);
    }
    if ((cure = cured_by(facts, FACTOR_ASSEMBLER)) != NULL) {
        return driver_part("assembler", "assembler", cure);
    }
    if ((cure = cured_by(facts, FACTOR_OPTIMIZER)) != NULL) {
        return driver_part("optimizer", "optimizer", cure);
    }
    if (foreign_failures(facts) < 2 &&
        find(facts, EVIDENCE_VARIANT, FACTOR_OPTIMIZER, SIGHTING_FAILS) != NULL) {
        return verdict(LAYER_DRIVER, "front-end", "unoptimized",
                       "The driver's front end, or a step that it cannot leave out, is at fault: "
                       "the program stays wrong with the optimiser off.");
    }
    return judge_device(facts);
}

/* The user's function stands where a library would. */
static Conclusion judge_own_code(const Facts *facts) {
    if (cured_by(facts, FACTOR_ASSEMBLER) != NULL) {
        return judge_device(facts);
    }
    if (foreign_failures(facts) > 0) {
        return verdict(LAYER_LIBRARY, NULL, "own-code",
                       "The function in %s is at fault: it fails on other makers' drivers too.",
                       basename(facts->own_code));
    }
    return undetermined("own-code",
                        "a driver may round your function's steps in any way that its contract "
                        "allows",
                        "run the built-in functions that it calls, and try another maker's driver");
}

static Conclusion library_at_fault(const Facts *facts, const char *rule, const char *because,
                                   const Evidence *evidence) {
    return verdict(LAYER_LIBRARY, NULL, rule, "The library %s is at fault: %s%s%s%s.",
                   facts->library, because, evidence != NULL ? " (" : "",
                   evidence != NULL ? evidence->change : "", evidence != NULL ? ")" : "");
}

static Conclusion judge_host_library(const Facts *facts) {
    const Evidence *other = passes(facts, EVIDENCE_LIBRARY);
    if (other == NULL && fails(facts, EVIDENCE_LIBRARY) != NULL) {
        return undetermined("fails-everywhere",
                            "every library tried fails, which is how a wrong test looks too",
                            "read the promise that is cited against the reproducer's output");
    }
    return library_at_fault(facts, "no-driver",
                            other != NULL ? "no driver lies under it, and another library passes"
                                          : "no driver lies under it",
                            other);
}

/* Undefined behaviour in a library can pass on one driver and fail on the next, so blaming the
 * driver takes a second, independent sign. */
static Conclusion judge_driver_under_library(const Facts *facts) {
    const Evidence *other_driver = passes(facts, EVIDENCE_DRIVER);
    const Evidence *cure = passes(facts, EVIDENCE_SWITCH);
    const bool clean = passes(facts, EVIDENCE_CHECKER) != NULL;
    if (cure != NULL && (other_driver != NULL || clean)) {
        return verdict(
            LAYER_DRIVER, cure->part, "switch",
            "The driver%s is at fault: %s passes with one of its switches changed (%s)%s%s.",
            part_in_words(cure->part), facts->library, cure->change,
            other_driver != NULL ? " and on another driver" : "",
            clean ? ", and a checker finds no defect in its kernels" : "");
    }
    if (other_driver != NULL && (clean || fails(facts, EVIDENCE_LIBRARY) != NULL)) {
        return verdict(LAYER_DRIVER, NULL, "other-driver",
                       "The driver is at fault: %s passes elsewhere (%s), and %s.", facts->library,
                       other_driver->change,
                       clean ? "a checker finds no defect in its kernels"
                             : "another library fails on this driver too");
    }
    if (other_driver != NULL || cure != NULL) {
        return undetermined("unchecked",
                            "it depends on the driver, but so may a race or a stray access in the "
                            "library",
                            "run it under a checker: install Oclgrind or compute-sanitizer");
    }
    return undetermined("one-driver",
                        "the library was seen on no driver of another make or version",
                        "run the same library on another driver: give one with --icd, or use a "
                        "machine that has another");
}

static Conclusion judge_library(const Facts *facts) {
    const Evidence *seen = NULL;
    if (facts->is_wrapper && (seen = passes(facts, EVIDENCE_UNDERLYING)) != NULL) {
        return verdict(LAYER_WRAPPER, NULL, "wrapper",
                       "The wrapper %s is at fault: the library under it passes (%s).",
                       facts->library, seen->change);
    }
    if (facts->is_wrapper && (seen = fails(facts, EVIDENCE_UNDERLYING)) != NULL) {
        return verdict(LAYER_LIBRARY, NULL, "underlying",
                       "The library under %s is at fault: it fails when called directly (%s).",
                       facts->library, seen->change);
    }
    if (facts->is_wrapper) {
        return undetermined("wrapper", "the library under the wrapper was not tried",
                            "name that library too, with --lib NAME=PATH");
    }
    if (facts->on_host) {
        return judge_host_library(facts);
    }
    if ((seen = fails(facts, EVIDENCE_CHECKER)) != NULL) {
        return library_at_fault(facts, "checker", "a checker finds a defect in its kernels", seen);
    }
    if (foreign_failures(facts) > 0 && passes(facts, EVIDENCE_SWITCH) == NULL) {
        return library_at_fault(facts, "every-driver",
                                "it fails on every driver tried, of more than one maker", NULL);
    }
    if ((seen = cured_by(facts, FACTOR_INTERFACE)) != NULL &&
        passes(facts, EVIDENCE_DRIVER) == NULL && passes(facts, EVIDENCE_SWITCH) == NULL) {
        return library_at_fault(facts, "interface",
                                "another of its entry points passes on the same driver", seen);
    }
    return judge_driver_under_library(facts);
}

Conclusion rules_conclude(const Facts *facts) {
    if (facts->status == STATUS_COUNT) {
        return undetermined("not-run", "the case did not end in the time given",
                            "give a larger --budget");
    }
    if (facts->status == STATUS_PASS || facts->status == STATUS_SKIP) {
        return verdict(LAYER_NONE, NULL, "passes", "Nothing is at fault: the case %s.",
                       facts->status == STATUS_PASS ? "passes" : "is not supported here");
    }
    if (facts->own_code != NULL) {
        return judge_own_code(facts);
    }
    return facts->library != NULL  ? judge_library(facts)
           : facts->tests_compiler ? judge_compiler(facts)
                                   : judge_device(facts);
}
