#include "tests/fuzz/formats/check_reader.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  trihit::CheckReader(data, size, trihit::formats::ReadRawHeightMap);
  return trihit::CheckReader(data, size, trihit::formats::ReadPngHeightMap);
}
