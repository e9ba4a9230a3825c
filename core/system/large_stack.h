#pragma once

#include <functional>

namespace raylane {

/// Runs work that recurses over a user's input on a thread of its own, so that the caller's stack
/// may be small. Waits for it, and passes on what it throws.
void run_with_large_stack(const std::function<void()>& work);

}  // namespace raylane
