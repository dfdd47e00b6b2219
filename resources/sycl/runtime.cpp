// assay's side of a SYCL runtime, behind the C interface that src/devices/sycl.c declares.
// It keeps to SYCL 2020, and is built on first use by the user's compiler.

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

namespace {

enum Outcome { done, unsupported, build_failed, failed };

thread_local std::string last_message;

struct Session {
    sycl::queue queue; // first, so that a Session * is also a sycl::queue *
    char *scratch;
};

Outcome outcome_of(const sycl::exception &exception) {
    const std::error_code code = exception.code();
    if (code == sycl::errc::kernel_not_supported || code == sycl::errc::feature_not_supported ||
        code == sycl::errc::memory_allocation || code == sycl::errc::nd_range) {
        return unsupported;
    }
    return code == sycl::errc::build ? build_failed : failed;
}

template <typename Work> int guarded(Work work) {
    try {
        work();
        return done;
    } catch (const sycl::exception &exception) {
        last_message = exception.what();
        return outcome_of(exception);
    } catch (const std::exception &exception) {
        last_message = exception.what();
        return failed;
    }
}

void rethrow_first(const sycl::exception_list &exceptions) {
    for (const std::exception_ptr &exception : exceptions) {
        std::rethrow_exception(exception);
    }
}

// Receives one fact. A key may come several times, and then names a list.
using Note = void (*)(void *context, const char *key, const char *value);

template <typename Item, typename Say>
void list(Say say, const char *key, const std::vector<Item> &present,
          std::initializer_list<std::pair<Item, const char *>> names) {
    for (const auto &[item, name] : names) {
        if (std::find(present.begin(), present.end(), item) != present.end()) {
            say(key, name);
        }
    }
}

template <typename Query, typename Say>
void list_float_properties(Say say, const char *key, const sycl::device &device) {
    using config = sycl::info::fp_config;
    list(say, key, device.get_info<Query>(),
         {{config::denorm, "subnormals"},
          {config::inf_nan, "inf_nan"},
          {config::round_to_nearest, "round_to_nearest"},
          {config::fma, "fma"},
          {config::correctly_rounded_divide_sqrt, "correct_divide"}});
}

// What a compiler must be told of an NVIDIA or AMD GPU: "sm_90", "gfx90a". Empty for the rest.
std::string architecture_of(const sycl::device &device) {
    // Both compilers give the compute capability, "9.0" or "sm_90", or AMD's name here.
    const std::string version = device.get_info<sycl::info::device::version>();
    std::string name;
#ifdef __ADAPTIVECPP__
    const bool cuda = device.get_backend() == sycl::backend::cuda;
    const bool hip = device.get_backend() == sycl::backend::hip;
#elif defined(SYCL_IMPLEMENTATION_ONEAPI) || defined(SYCL_IMPLEMENTATION_INTEL)
    const bool cuda = device.get_backend() == sycl::backend::ext_oneapi_cuda;
    const bool hip = device.get_backend() == sycl::backend::ext_oneapi_hip;
#else
    const bool cuda = false, hip = false;
#endif
    if (cuda) {
        const std::string last_word = version.substr(version.rfind(' ') + 1);
        std::copy_if(last_word.begin(), last_word.end(), std::back_inserter(name), ::isdigit);
        return "sm_" + name;
    }
    const std::size_t start = version.find("gfx");
    return hip && start != version.npos ? version.substr(start, version.find(':', start) - start)
                                        : name;
}

template <typename Say> void describe(const sycl::device &device, Say say) {
    namespace info = sycl::info::device;
    say("vendor", device.get_info<info::vendor>());
    say("device", device.get_info<info::name>());
    say("platform", device.get_platform().get_info<sycl::info::platform::name>());
    say("driver_version", device.get_info<info::driver_version>());
    if (const std::string arch = architecture_of(device); !arch.empty()) {
        say("arch", arch);
    }
#ifdef SYCL_BACKEND_OPENCL
    if (device.get_backend() == sycl::backend::opencl) {
        say("extensions", "opencl_backend");
    }
#endif
    say("compute_units", std::to_string(device.get_info<info::max_compute_units>()));
    say("memory", std::to_string(device.get_info<info::global_mem_size>()));
    say("largest_allocation", std::to_string(device.get_info<info::max_mem_alloc_size>()));
    say("group_size", std::to_string(device.get_info<info::max_work_group_size>()));
    say("local_memory", std::to_string(device.get_info<info::local_mem_size>()));
    say("address_bits", std::to_string(device.get_info<info::address_bits>()));
    for (const size_t size : device.get_info<info::sub_group_sizes>()) {
        say("sub_group_sizes", std::to_string(size));
    }
    const std::pair<sycl::aspect, const char *> aspects[] = {
        {sycl::aspect::cpu, "cpu"},
        {sycl::aspect::gpu, "gpu"},
        {sycl::aspect::fp16, "fp16"},
        {sycl::aspect::fp64, "fp64"},
        {sycl::aspect::atomic64, "atomic64"},
#if SYCL_EXT_ONEAPI_ATOMIC16 // a compiler may have the aspect before it supports the extension
        {sycl::aspect::ext_oneapi_atomic16, "ext_oneapi_atomic16"},
#endif
        {sycl::aspect::usm_device_allocations, "usm_device_allocations"},
        {sycl::aspect::usm_host_allocations, "usm_host_allocations"},
        {sycl::aspect::usm_shared_allocations, "usm_shared_allocations"}
    };
    for (const auto &[aspect, name] : aspects) {
        if (device.has(aspect)) {
            say("extensions", name);
        }
    }
    list_float_properties<info::single_fp_config>(say, "f32", device);
    if (device.has(sycl::aspect::fp16)) {
        list_float_properties<info::half_fp_config>(say, "f16", device);
    }
    if (device.has(sycl::aspect::fp64)) {
        list_float_properties<info::double_fp_config>(say, "f64", device);
    }
#ifdef __ADAPTIVECPP__ // it lacks the two queries, and its atomic_ref takes every order and scope
    for (const char *order : {"relaxed", "acq_rel", "seq_cst"}) {
        say("atomic_orders", order);
    }
    for (const char *scope : {"work_item", "work_group", "device"}) {
        say("atomic_scopes", scope);
    }
#else
    using order = sycl::memory_order;
    using scope = sycl::memory_scope;
    list(say, "atomic_orders", device.get_info<info::atomic_memory_order_capabilities>(),
         {{order::relaxed, "relaxed"}, {order::acq_rel, "acq_rel"}, {order::seq_cst, "seq_cst"}});
    list(say, "atomic_scopes", device.get_info<info::atomic_memory_scope_capabilities>(),
         {{scope::work_item, "work_item"},
          {scope::work_group, "work_group"},
          {scope::device, "device"},
          {scope::system, "all_devices"}});
#endif
}

} // namespace

extern "C" {

const char *assay_sycl_message() {
    return last_message.c_str();
}

int assay_sycl_count(std::size_t *count) {
    return guarded([&] { *count = sycl::device::get_devices().size(); });
}

int assay_sycl_describe(std::size_t index, Note note, void *context) {
    return guarded([&] {
        describe(
            sycl::device::get_devices().at(index),
            [=](const char *key, const std::string &value) { note(context, key, value.c_str()); });
    });
}

int assay_sycl_open(std::size_t index, Session **session) {
    return guarded([&] {
        sycl::queue queue(sycl::device::get_devices().at(index), rethrow_first,
                          sycl::property::queue::in_order());
        *session = new Session{queue, sycl::malloc_device<char>(1, queue)};
    });
}

int assay_sycl_allocate(Session *session, std::size_t size, bool pinned, void **memory) {
    return guarded([&] {
        *memory = pinned ? sycl::malloc_host(size, session->queue)
                         : sycl::malloc_device(size, session->queue);
        if (*memory == nullptr) {
            throw sycl::exception(sycl::errc::memory_allocation, "not enough memory");
        }
    });
}

int assay_sycl_release(Session *session, void *memory) {
    return guarded([&] {
        session->queue.wait(); // sycl::free does not
        sycl::free(memory, session->queue);
    });
}

int assay_sycl_copy(Session *session, void *to, const void *from, std::size_t size) {
    return guarded([&] { session->queue.memcpy(to, from, size); });
}

int assay_sycl_fill(Session *session, void *to, std::uint32_t pattern, std::size_t count) {
    return guarded([&] { session->queue.fill(to, pattern, count); });
}

using Entry = void (*)(sycl::queue *, const std::uint64_t *, std::uint64_t, std::uint64_t);

int assay_sycl_launch(Session *session, Entry entry, const std::uint64_t *words,
                      std::uint64_t work_items, std::uint64_t group_size) {
    return guarded([&] { entry(&session->queue, words, work_items, group_size); });
}

// SYCL 2020 has no marker; in an in-order queue the smallest command serves as one.
int assay_sycl_fence(Session *session, sycl::event **event) {
    return guarded(
        [&] { *event = new sycl::event(session->queue.memset(session->scratch, 0, 1)); });
}

int assay_sycl_wait(Session *session, sycl::event *event) {
    const int outcome = guarded([&] {
        event->wait();
        session->queue.throw_asynchronous();
    });
    delete event;
    return outcome;
}
}
