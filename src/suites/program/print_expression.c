/* Each expression has the C type of its node, or for a narrow one the int that it is promoted to.
 */

#include "suites/program/print.h"

#include "suites/program/builtins.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PUT(...) text_printf(printer->text, __VA_ARGS__)

/* Of a dimension's number or letter. */
static const char *const work_item_functions[][WORK_FUNCTION_COUNT] = {
    [DIALECT_OPENCL] = {"get_local_id(0)", "get_group_id(0)", "get_global_id(0)",
                        "get_local_size(0)", "get_num_groups(0)", "get_global_size(0)"},
    [DIALECT_CUDA] = {"threadIdx.0", "blockIdx.0", "(blockIdx.0 * blockDim.0 + threadIdx.0)",
                      "blockDim.0", "gridDim.0", "(gridDim.0 * blockDim.0)"},
    [DIALECT_HIP] = {"threadIdx.0", "blockIdx.0", "(blockIdx.0 * blockDim.0 + threadIdx.0)",
                     "blockDim.0", "gridDim.0", "(gridDim.0 * blockDim.0)"},
    [DIALECT_SYCL] = {"work_item.get_local_id(0)", "work_item.get_group(0)",
                      "work_item.get_global_id(0)", "work_item.get_local_range(0)",
                      "work_item.get_group_range(0)", "work_item.get_global_range(0)"},
    [DIALECT_HOST] = {"0", "gid", "gid", "1", "work_items", "work_items"},
};
ASSERT_EVERY_DIALECT(work_item_functions);

static void print_work_item(const Printer *printer, WorkItemFunction function, uint32_t dimension) {
    const bool reversed = printer->dialect == DIALECT_SYCL && !grid_is_flat(&printer->tree->grid);
    const char *digits = dialect_in(printer->dialect, IN_GPU) ? "xyz" : reversed ? "210" : "012";
    for (const char *c = work_item_functions[printer->dialect][function]; *c != '\0'; c++) {
        PUT("%c", *c == '0' ? digits[dimension] : *c);
    }
}

static void print_linear(const Printer *printer, WorkItemFunction function, const uint32_t *sizes) {
    PUT("(");
    print_work_item(printer, function, 0);
    for (uint32_t d = 1, stride = sizes[0]; d < 3; stride *= sizes[d++]) {
        if (sizes[d] > 1) {
            PUT(" + %u * ", stride);
            print_work_item(printer, function, d);
        }
    }
    PUT(")");
}

/* `gid` serves in one dimension. */
void print_item(const Printer *printer) {
    const Grid *grid = &printer->tree->grid;
    if (!grid_is_flat(grid)) {
        PUT("    const u64 item = %u * ", grid_group_size(grid));
        print_linear(printer, WORK_GROUP_ID, grid->groups);
        PUT(" + ");
        print_linear(printer, WORK_LOCAL_ID, grid->local);
        PUT(";\n");
    }
}

/* SYCL's vectors are classes over the same scalars, so there too each lane is printed. */
bool print_has_vectors(const Printer *printer) {
    return printer->dialect == DIALECT_OPENCL;
}

void print_helper(const Printer *printer, const char *definition) {
    if (!list_contains(printer->helpers, definition)) {
        list_add(printer->helpers, definition);
    }
}

void print_type(const Printer *printer, NumberType type) {
    kernel_print_type(printer->text, printer->dialect, type,
                      printer->width > 0 ? printer->width : 1);
}

static void print_cast_to(const Printer *printer, NumberType type) {
    PUT("(");
    print_type(printer, type);
    PUT(")");
}

void print_member(const Printer *printer, VariableId variable, uint32_t index) {
    const Variable *traits = &printer->tree->variables[variable];
    PUT("%s", printer->names[variable].text);
    if (traits->storage == STORAGE_STRUCT) {
        PUT("%sm%u", traits->by_pointer ? "->" : ".", index);
    } else {
        kernel_print_lane(printer->text, printer->dialect, index);
    }
}

static void print_literal(const Printer *printer, NumberType type, uint64_t bits) {
    const NumberFormat *format = &number_formats[type];
    const char *suffix = format->bits == 64 ? "L" : "";
    if (number_is_float(type) ||
        (format->is_signed && format->bits >= 32 && bits == number_sign_bit(type))) {
        kernel_print_literal(printer->text, printer->dialect, type, bits);
    } else if (format->is_signed) {
        PUT("%" PRId64 "%s", number_to_signed(type, bits), suffix);
    } else {
        PUT(bits < 1000 ? "%" PRIu64 "%s%s" : "0x%" PRIx64 "%s%s", bits,
            format->bits < 32 ? "" : "U", suffix);
    }
}

static bool is_narrow(const Printer *printer, const Node *node) {
    return number_formats[node->type].bits < 32 && printer->width == 0;
}

static bool needs_brackets(const Printer *printer, const Node *node) {
    if (node->op == OP_LITERAL) {
        return !number_is_float(node->type) && number_formats[node->type].is_signed &&
               number_to_signed(node->type, node->value) < 0;
    }
    const bool infix = op_traits[node->op].symbol != NULL || node->op == OP_MUL_ADD;
    return op_is_test(node->op) || node->op == OP_SELECT || (infix && !is_narrow(printer, node));
}

static void print_operand(Printer *printer, NodeId id) {
    const bool brackets = needs_brackets(printer, &printer->tree->nodes[id]);
    PUT("%s", brackets ? "(" : "");
    print_expression(printer, id);
    PUT("%s", brackets ? ")" : "");
}

/* An overloaded function is chosen by its operands' very types. */
static void print_argument(Printer *printer, NodeId id, NumberType type) {
    const Node *node = &printer->tree->nodes[id];
    const bool surely_typed = (node->op >= OP_VARIABLE && node->op <= OP_CAST) ||
                              number_is_float(type) || printer->width > 0 ||
                              (is_narrow(printer, node) && op_traits[node->op].symbol != NULL);
    if (!surely_typed || node->type != type) {
        print_cast_to(printer, type);
    }
    print_operand(printer, id);
}

static void print_arguments(Printer *printer, NodeId id) {
    PUT("(");
    FOR_CHILDREN(child, printer->tree, id) {
        print_expression(printer, child);
        PUT("%s", printer->tree->nodes[child].next != 0 ? ", " : ")");
    }
}

static void print_native(Printer *printer, NodeId id, const IntFunction *native) {
    const NumberType type = printer->tree->nodes[id].type;
    Text *text = printer->text;
    Text operands[INT_OPERANDS] = {0};
    uint32_t count = 0;
    FOR_CHILDREN(child, printer->tree, id) {
        printer->text = &operands[count];
        print_argument(printer, child, int_type_for(native->signature[count++], type));
    }
    printer->text = text;
    /* Outside OpenCL and SYCL, many return an int whatever they take. */
    const bool cast = int_type_for(native->signature[count + 1], type) != type ||
                      !dialect_in(printer->dialect, IN_KHRONOS);
    const bool brackets = printer->width > 0 || strchr(native->expression, '?') != NULL;
    if (cast && printer->width > 0) {
        PUT("as_");
        print_type(printer, type);
    } else if (cast) {
        print_cast_to(printer, type);
    }
    PUT("%s", cast && brackets ? "(" : "");
    int_print(text, native->expression, type, printer->dialect, operands);
    PUT("%s", cast && brackets ? ")" : "");
    while (count > 0) {
        text_free(&operands[--count]);
    }
}

static void print_builtin(Printer *printer, NodeId id) {
    const Node *node = &printer->tree->nodes[id];
    const Builtin *builtin = &builtins[node->value];
    const IntFunction *native = builtin_native(builtin, node->type, printer->job);
    if (native != NULL) {
        print_native(printer, id, native);
        return;
    }
    /* Two rows of one name differ in whose meaning they have. */
    char *name =
        string_printf("%s%s_%s%s", builtin->operands != NULL ? "plain_" : "", builtin->name,
                      number_formats[node->type].name, printer->builtin_tag);
    Text definition = {0};
    builtin_print_portable(&definition, builtin, node->type, printer->dialect, name);
    print_helper(printer, text_string(&definition));
    PUT("%s", name);
    print_arguments(printer, id);
    text_free(&definition);
    free(name);
}

static void print_cast(Printer *printer, NodeId id) {
    const Node *node = &printer->tree->nodes[id];
    const NumberFormat *from = &number_formats[printer->tree->nodes[node->child].type];
    const NumberFormat *to = &number_formats[node->type];
    const bool integers = from->precision == 0 && to->precision == 0;
    if (printer->width > 0) {
        PUT("%s", integers && from->bits == to->bits ? "as_" : "convert_");
        print_type(printer, node->type);
        print_arguments(printer, id);
        return;
    }
    print_cast_to(printer, node->type);
    if (printer->misprint == MISPRINT_NO_SIGN_EXTENSION && integers && from->bits < to->bits) {
        print_cast_to(printer, integer_type(from->bits, false));
    }
    print_operand(printer, node->child);
}

static void print_operator(Printer *printer, const Node *node) {
    const OpTraits *traits = &op_traits[node->op];
    const bool narrow = is_narrow(printer, node);
    if (narrow) {
        print_cast_to(printer, node->type);
        PUT("(");
    }
    PUT("%s", traits->arity == 1 ? traits->symbol : "");
    if (narrow && node->op == OP_MUL && node->type == TYPE_U16) { /* a lane would overflow an int */
        print_cast_to(printer, TYPE_U32);
    }
    print_operand(printer, node->child);
    if (traits->arity == 2) {
        PUT(" %s ", traits->symbol);
        print_operand(printer, printer->tree->nodes[node->child].next);
    }
    PUT("%s", narrow ? ")" : "");
}

static void print_three(Printer *printer, NodeId id, const char *first, const char *second) {
    print_operand(printer, tree_child(printer->tree, id, 0));
    PUT(" %s ", first);
    print_operand(printer, tree_child(printer->tree, id, 1));
    PUT(" %s ", second);
    print_operand(printer, tree_child(printer->tree, id, 2));
}

static void print_function(Printer *printer, NodeId id) {
    const Node *node = &printer->tree->nodes[id];
    const bool suffixed = node->type == TYPE_F32 && dialect_in(printer->dialect, IN_C);
    PUT("%s%s%s", dialect_descriptor(printer->dialect)->builtin_prefix, op_traits[node->op].name,
        suffixed ? "f" : "");
    print_arguments(printer, id);
    PUT("%s", op_is_test(node->op) ? " != 0" : "");
}

static void print_swizzle(const Printer *printer, const Node *node) {
    if (printer->width == 0) {
        print_member(printer, node->variable, node->value >> 4 * printer->lane & 15);
        return;
    }
    PUT("%s.s", printer->names[node->variable].text);
    for (uint32_t lane = 0; lane < printer->width; lane++) {
        PUT("%u", (uint32_t)(node->value >> 4 * lane & 15));
    }
}

static void print_element(Printer *printer, const Node *node) {
    const Storage storage = printer->tree->variables[node->variable].storage;
    if (storage == STORAGE_STRUCT || storage == STORAGE_VECTOR) {
        print_member(printer, node->variable, (uint32_t)printer->tree->nodes[node->child].value);
        return;
    }
    PUT("%s[", printer->names[node->variable].text);
    print_expression(printer, node->child);
    PUT("]");
}

/* The same scalar in every lane. */
static void print_splat(Printer *printer, NodeId id) {
    const uint32_t width = printer->width;
    print_cast_to(printer, printer->tree->nodes[id].type);
    printer->width = 0;
    PUT("(");
    print_argument(printer, id, printer->tree->nodes[id].type);
    PUT(")");
    printer->width = width;
}

void print_expression(Printer *printer, NodeId id) {
    const Node *node = &printer->tree->nodes[id];
    const Variable *variable = &printer->tree->variables[node->variable];
    if (printer->width > 0 && node->op < OP_CAST && node->op != OP_SWIZZLE) {
        print_splat(printer, id);
        return;
    }
    switch (node->op) {
    case OP_LITERAL:
        print_literal(printer, node->type, node->value);
        break;
    case OP_VARIABLE:
        PUT(variable->by_pointer ? "(*%s)" : "%s", printer->names[node->variable].text);
        break;
    case OP_ELEMENT:
        print_element(printer, node);
        break;
    case OP_SWIZZLE:
        print_swizzle(printer, node);
        break;
    case OP_ITEM:
        PUT("%s", grid_is_flat(&printer->tree->grid) ? "gid" : "item");
        break;
    case OP_WORK_ITEM:
        print_cast_to(printer, TYPE_U32);
        print_work_item(printer, (WorkItemFunction)(node->value / 3), node->value % 3);
        break;
    case OP_CAST:
        print_cast(printer, id);
        break;
    case OP_BITS:
        PUT("f%u_%s_bits", number_formats[node->type].bits,
            number_is_float(node->type) ? "from" : "to");
        print_arguments(printer, id);
        break;
    case OP_SELECT:
        print_three(printer, id, "?", ":");
        break;
    case OP_MUL_ADD:
        print_three(printer, id, "*", "+");
        break;
    case OP_BUILTIN:
        print_builtin(printer, id);
        break;
    default:
        if (op_traits[node->op].symbol != NULL) {
            print_operator(printer, node);
        } else {
            print_function(printer, id);
        }
    }
}
