// Lets a command finish its files before Ctrl-C, or a scheduler's SIGTERM, ends it.
#pragma once

namespace raylane::cli {

/// From now on the first of each signal is only noted. A second one ends the process at once.
void defer_interrupts();
bool interrupted();
/// Dies of the noted signal, if there is one, so that a calling script stops too.
void obey_interrupt();

}  // namespace raylane::cli
