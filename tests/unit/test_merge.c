#include "support/stored.h"

#include "run/rank.h"
#include "run/selection.h"

#include <stdio.h>

#define SIN(status, digest) RESULT("math.sin.f32", "cuda:0", status, ",'digest':'" digest "'")
#define COS(status) RESULT("math.cos.f32", "cuda:0", status, "")
#define EACH(rank) RUN(",'distribute':'each','rank':[" rank ",3]")

static void shards_from_like_machines_make_one_target(void **state) {
    (void)state;
    write_stored("s1", RUN(",'shard':[1,2]"), GPU("cuda:0", "a", "13", ""), SIN("Pass", "1"), END,
                 NULL);
    write_stored("s2",
                 "{'type':'run','format':1,'assay':'" ASSAY_VERSION
                 "','shard':[2,2],'patterns':['math.sin.f32','math.cos.f32']}",
                 GPU("cuda:0", "b", "13", ""), COS("Pass"), END, NULL);
    Ran ran = shell("assay merge s1 s2 --out all");
    assert_exit(&ran, 0);
    assert_contains(ran.out, "2 results from cuda:0: 2 Pass");
    ran.records = read_records("all/results.jsonl");
    assert_string_equal(record_string(result_of(&ran, "math.cos.f32"), "host", ""), "b");

    ran = shell("assay merge s1 s2 --out all");
    assert_exit(&ran, 2);
    assert_contains(ran.err, "--overwrite");
    ran = shell("assay merge s1 s2 --out s1 --overwrite");
    assert_exit(&ran, 2);

    ran = shell("assay merge s2 --out half");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "shard 1 of 2 left no results");
    assert_contains(ran.out, "no result for 1 case: math.sin.f32");
    assert_contains(shell("assay report half --junit -").out, "shard 1 of 2 left no results");
    assert_lacks(shell("assay report s2 --junit -").out, "<error");
}

static void write_node(const char *folder, const char *run, const char *gpu, const char *result) {
    write_stored(folder, run, gpu, PLAN("cuda:0", "'math.sin.f32','math.cos.f32'"), result,
                 COS("Pass"), END, NULL);
}

static void write_cluster(const char *third_gpu, const char *third_result) {
    write_node("c/rank-0", EACH("0"), GPU("cuda:0", "a", "13", ""), SIN("Pass", "1"));
    write_node("c/rank-1", EACH("1"), GPU("cuda:0", "b", "13", ""), SIN("Pass", "1"));
    write_node("c/rank-2", EACH("2"), third_gpu, third_result);
}

static void the_node_that_disagrees_is_named(void **state) {
    (void)state;
    write_cluster(GPU("cuda:0", "c", "13", ""), SIN("Pass", "1"));
    Ran ran = shell("assay merge c");
    assert_exit(&ran, 0);
    assert_contains(ran.out, "6 results: 6 Pass");

    write_cluster(GPU("cuda:0", "c", "13", ""), SIN("Pass", "2"));
    ran = shell("assay merge c");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "Outlier  cuda:0@c (H100) disagrees with its 2 like targets");
    assert_lacks(ran.out, "Outlier  cuda:0@a");
    assert_true(string_ends_with(ran.out, "Odd node  c: it differs from its peers in 1 case\n"));

    write_cluster(GPU("cuda:0", "c", "12", ""), SIN("Fail", "2"));
    ran = shell("assay merge c --out joined");
    assert_contains(ran.out, "math.sin.f32: Fail here, Pass on cuda:0@a and 1 more");
    assert_contains(ran.out, "ptxas 12 here, 13 on others");
    assert_contains(ran.out, "assay run math.sin.f32 --on cuda:0\n");
    assert_contains(shell("assay report joined").out, "Outlier  cuda:0@c");
    assert_contains(shell("assay diff c joined").out, "No regressions: 6 unchanged");
    assert_contains(shell("assay expect joined").out, "math.sin.f32,Fail,,,,cuda:0@c");
}

static void missing_ranks_devices_and_cases_are_named(void **state) {
    (void)state;
    write_stored("k/rank-0", EACH("0"), GPU("cuda:0", "a", "13", ""), GPU("cuda:1", "a", "13", ""),
                 SIN("Pass", "1"), COS("Pass"), END, NULL);
    write_stored("k/rank-2", EACH("2"), GPU("cuda:0", "c", "13", ""),
                 PLAN("cuda:0", "'math.sin.f32','math.cos.f32'"), SIN("Pass", "1"), NULL);
    const Ran runs[] = {shell("assay merge k --out partial"), shell("assay merge partial")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_exit(&runs[i], 1);
        assert_contains(runs[i].out, "rank 1 of 3 left no results");
        assert_contains(runs[i].out, "rank 2 on c has no cuda:1 (H100)");
        assert_contains(runs[i].out,
                        "rank 2 on c did not finish; no result for 1 case: math.cos.f32");
    }
}

static void a_repeated_result_keeps_its_gravest_status(void **state) {
    (void)state;
    write_stored("good", RUN(""), GPU("cuda:0", "a", "13", ""), COS("Pass"), NULL);
    write_stored("bad", RUN(""), GPU("cuda:0", "a", "13", ""), COS("Fail"), NULL);
    const Ran ran = shell("assay merge good bad good");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "1 result from cuda:0: 1 Fail");
    assert_contains(ran.out, "is Fail in bad/results.jsonl but Pass in good/results.jsonl");
}

static void ranks_on_one_device_do_not_cover_for_each_other(void **state) {
    (void)state;
    write_node("o/rank-0", EACH("0"), GPU("cuda:0", "a", "13", ""), SIN("Pass", "1"));
    write_node("o/rank-1", EACH("1"), GPU("cuda:0", "a", "13", ""), SIN("Pass", "2"));
    write_node("o/rank-2", EACH("2"), GPU("cuda:0", "a", "13", ""), "");
    const Ran ran = shell("assay merge o");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "has other outputs in o/rank-1/results.jsonl");
    assert_contains(ran.out, "rank 2 on a is not complete; no result for 1 case: math.sin.f32");
}

static void runs_of_other_inputs_are_not_joined(void **state) {
    (void)state;
    write_stored("zero", RUN(""), COS("Pass"), NULL);
    write_stored("one", "{'type':'run','format':1,'seed':1}", COS("Pass"), NULL);
    const Ran ran = shell("assay merge zero one");
    assert_exit(&ran, 2);
    assert_contains(ran.err, "quick:1");
}

static void ranks_share_out_every_case_of_a_shard_once(void **state) {
    (void)state;
    json_t *seen = json_object();
    for (uint64_t part = 0; part < 4; part++) {
        StringList cases = {0};
        for (int i = 0; i < 400; i++) {
            char name[32];
            snprintf(name, sizeof name, "fft.c2c.f32.%d", i);
            if (selection_in_shard(name, part / 2 + 1, 2)) {
                list_add(&cases, name);
            }
        }
        rank_keep_share(&(Rank){part % 2, 2, true}, 2, &cases);
        assert_in_range(cases.count, 60, 140);
        for (size_t i = 0; i < cases.count; i++) {
            assert_false(record_flag(seen, cases.items[i]));
            json_object_set(seen, cases.items[i], json_true());
        }
        list_free(&cases);
    }
    assert_int_equal(json_object_size(seen), 400);
    json_decref(seen);
}

TEST_MAIN(TEST(shards_from_like_machines_make_one_target), TEST(the_node_that_disagrees_is_named),
          TEST(missing_ranks_devices_and_cases_are_named),
          TEST(a_repeated_result_keeps_its_gravest_status),
          TEST(ranks_on_one_device_do_not_cover_for_each_other),
          TEST(runs_of_other_inputs_are_not_joined),
          TEST(ranks_share_out_every_case_of_a_shard_once))
