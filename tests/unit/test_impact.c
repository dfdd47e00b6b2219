#include "results/impact.h"
#include "support/support.h"

#include <glib.h>
#include <stdlib.h>

static void impact_follows_from_the_facts(void **state) {
    (void)state;
    static const struct {
        const char *facts;
        Impact impact;
    } rows[] = {
        {"'status':'Crash','kind':'crash'", IMPACT_HIGH},
        {"'status':'Crash','kind':'crash','problem':'empty'", IMPACT_LOW},
        {"'status':'Fail','kind':'padding','size':8", IMPACT_HIGH},
        {"'status':'Fail','kind':'error','size':0", IMPACT_LOW},
        {"'status':'Fail','kind':'residual','ratio':1e9,'limit':30,'problem':'extreme'",
         IMPACT_MEDIUM},
        {"'status':'Fail','kind':'residual','ratio':45,'limit':30", IMPACT_MEDIUM},
        {"'status':'Fail','kind':'build'", IMPACT_MEDIUM},
        {"'status':'Fail','kind':'zero-sign','worst':{'input':['0x1p+0']}", IMPACT_LOW},
        {"'status':'Fail','kind':'wrong-value','worst':{'input':['0x1.0000000000001p-1'],'want':'1'"
         "}",
         IMPACT_HIGH},
        {"'status':'Fail','kind':'wrong-value','worst':{'input':['-32768'],'want':'0'}",
         IMPACT_HIGH},
        {"'status':'Fail','kind':'untouched','worst':{'input':['nan(0xffc00000)']}", IMPACT_LOW},
        {"'status':'Fail','kind':'accuracy','max_ulp':1e6,'limit':4,'worst':{'input':['0x1p-140']}",
         IMPACT_MEDIUM},
        {"'status':'Fail','kind':'accuracy','max_ulp':1,'limit':4,'worst':{'input':['0x1p+1'],'got'"
         ":'inf'}",
         IMPACT_HIGH},
        {"'status':'ExpectedFail','observed':'Fail','kind':'overrun'", IMPACT_HIGH},
        {"'status':'Fail','kind':'special-value','ordinary':'high'", IMPACT_HIGH},
        {"'status':'Fail','kind':'zero-sign','worst':{'got':'-0','want':'0'}", IMPACT_LOW},
        {"'status':'Warn','kind':'wrong-value'", IMPACT_LOW},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *text = string_printf("{%s}", rows[i].facts);
        json_t *result = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
        if (impact_of(result) != rows[i].impact) {
            fail_msg("%s is %s", text, impact_names[impact_of(result)]);
        }
        json_decref(result);
        free(text);
    }
}

TEST_MAIN(TEST(impact_follows_from_the_facts))
