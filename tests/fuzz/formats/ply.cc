#include "tests/fuzz/formats/check_reader.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return trihit::CheckReader(data, size, trihit::formats::ReadPly);
}
