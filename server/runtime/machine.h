// What this process may really use: in a container, often far less than the host has.

#ifndef TRIHIT_SERVER_RUNTIME_MACHINE_H_
#define TRIHIT_SERVER_RUNTIME_MACHINE_H_

#include <cstdint>
#include <filesystem>

namespace trihit {

// `root` is where /proc and /sys are found.

// The smaller of the CPU affinity and the cgroup's quota in whole CPUs; at least 1.
int UsableCpus(const std::filesystem::path& root = "/");

// The smaller of the physical memory and the cgroup's limit, in bytes.
uint64_t UsableMemory(const std::filesystem::path& root = "/");

}  // namespace trihit

#endif  // TRIHIT_SERVER_RUNTIME_MACHINE_H_
