#include "core/system/large_stack.h"

#include <fmt/format.h>
#include <pthread.h>

#include <future>

#include "raylane/error.hpp"

namespace raylane {

void run_with_large_stack(const std::function<void()>& work) {
  constexpr size_t kStackBytes = size_t{256} << 20;  // only the pages that are used take memory
  using Task = std::packaged_task<void()>;
  Task task(work);
  std::future<void> outcome = task.get_future();
  const auto run = [](void* given) -> void* {
    (*static_cast<Task*>(given))();
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  const int failure = pthread_create(&thread, &attributes, run, &task);
  pthread_attr_destroy(&attributes);
  if (failure != 0)
    throw Error(fmt::format("cannot start a thread: {}", std::generic_category().message(failure)));
  pthread_join(thread, nullptr);
  outcome.get();
}

}  // namespace raylane
