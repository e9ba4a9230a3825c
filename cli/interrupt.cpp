#include "cli/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace raylane::cli {
namespace {

std::atomic<int> noted = 0;

}  // namespace

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as in a script's background job
    action.sa_handler = [](int number) { noted = number; };
    action.sa_flags = SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

bool interrupted() { return noted != 0; }

void obey_interrupt() {
  if (interrupted()) std::raise(noted);
}

}  // namespace raylane::cli
