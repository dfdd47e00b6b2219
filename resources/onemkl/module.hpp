
// What assay's two modules share. src/libraries/onemkl/onemkl.h declares their C interface.

#ifdef ONEMATH
#include <oneapi/math/detail/exceptions.hpp>
#endif
#include <string>

enum Outcome { done, unsupported, failed };

static std::string last_message;

extern "C" const char *assay_onemkl_message() {
    return last_message.c_str();
}

// Out of order, as a queue is by default, so that the library must order its own work.
static sycl::queue &queue_like(void *model) {
    const sycl::queue &given = *static_cast<sycl::queue *>(model);
    static sycl::queue *queue =
        new sycl::queue(given.get_context(), given.get_device(), keep_first);
    return *queue;
}

template <typename Exception> static bool is(const std::exception &exception) {
    return dynamic_cast<const Exception *>(&exception) != nullptr;
}

template <typename Work> static int guarded(Work work) {
    try {
        work();
        return done;
    } catch (const std::exception &exception) {
        last_message = exception.what();
        if (!is<math::exception>(exception)) {
            last_message += " (and not as one of the library's own exception types)";
        }
#ifdef ONEMATH
        if (is<math::backend_not_found>(exception)) { // it was built for other devices
            return unsupported;
        }
#endif
        const bool declined =
            is<math::unimplemented>(exception) || is<math::unsupported_device>(exception) ||
            is<math::host_bad_alloc>(exception) || is<math::device_bad_alloc>(exception) ||
            is<std::bad_alloc>(exception);
        return declined ? unsupported : failed;
    }
}
