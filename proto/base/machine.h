// The CPUs and memory that this process may use, which in a container are often far less than the
// host has. `root` is the folder that holds proc/ and sys/.

#pragma once

#include <cstdint>
#include <filesystem>

namespace trihit {

// The smaller of the CPU affinity and the cgroup's quota in whole CPUs; at least 1.
int UsableCpus(const std::filesystem::path& root = "/");

// The least of the physical memory, the cgroup's limit and `ulimit -v`, in bytes.
uint64_t UsableMemory(const std::filesystem::path& root = "/");

}  // namespace trihit
