// What every function of the C interface shares: handles, checked arguments and status codes.
#pragma once

#include "raylane/raylane.h"
#include "raylane/scene.hpp"

struct raylane_scene {
  raylane::Scene scene;
};

namespace raylane::c {

/// Keeps the message of the exception being handled for raylane_last_error.
raylane_status status_of_exception() noexcept;

template <class Work> raylane_status guarded(const Work& work) noexcept {
  try {
    work();
    return RAYLANE_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <class T> T* required(T* argument, const char* name) {
  if (argument == nullptr) throw Error(std::string(name) + " is null");
  return argument;
}

/// An empty array may be null.
template <class T> std::span<T> array_of(T* first, size_t count, const char* name) {
  return {count > 0 ? required(first, name) : first, count};
}

inline const char* given_or(const char* text, const char* fallback) {
  return text != nullptr ? text : fallback;
}

inline const Scene& scene_of(const raylane_scene* handle) {
  return required(handle, "scene")->scene;
}

/// Hands the caller what `make` returns, in a new handle.
template <class Handle, class Make> raylane_status create(Handle** result, const Make& make) {
  return guarded([&] {
    *required(result, "result") = nullptr;
    *result = new Handle{make()};
  });
}

}  // namespace raylane::c
