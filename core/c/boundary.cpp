#include "core/c/boundary.h"

#include <cstdio>
#include <new>

namespace raylane::c {
namespace {

/// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_error{};

raylane_status failure(raylane_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

}  // namespace

raylane_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const Cancelled& error) {
    return failure(RAYLANE_CANCELLED, error.what());
  } catch (const Error& error) {
    return failure(RAYLANE_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return failure(RAYLANE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failure(RAYLANE_UNEXPECTED, error.what());
  } catch (...) {
    return failure(RAYLANE_UNEXPECTED, "an unknown exception");
  }
}

}  // namespace raylane::c

const char* raylane_last_error() { return raylane::c::last_error.data(); }

const char* raylane_version() { return RAYLANE_VERSION; }
