#include <array>
#include <vector>

#include "client/formats/mesh/binary.h"
#include "client/formats/mesh/mesh_readers.h"
#include "client/formats/text/encoding.h"
#include "client/formats/text/line_reader.h"
#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

constexpr size_t kHeaderBytes = 84;
constexpr size_t kFacetBytes = 50;

uint32_t FacetCount(std::string_view header) { return Load<uint32_t>(&header[kHeaderBytes - 4]); }

// Binary files may begin with "solid" too, so the size decides. Of the rest, those with a zero byte
// are damaged binary files, unless they are UTF-16.
bool IsBinary(Input& input) {
  const std::string_view start = input.Peek(kHeaderBytes + kFacetBytes);
  if (start.size() >= kHeaderBytes && input.size() >= kHeaderBytes &&
      (input.size() - kHeaderBytes) / kFacetBytes == FacetCount(start)) {
    return true;
  }
  return start.find('\0') != std::string_view::npos && !DecodeWideText(input);
}

Status AddBinaryFacet(std::string_view facet, MeshBuilder& mesh) {
  const auto first = static_cast<uint32_t>(mesh.vertex_count());
  for (const size_t at : {12, 24, 36}) {  // The normal comes first.
    TRIHIT_RETURN_IF_ERROR(mesh.AddVertex(Load<float>(&facet[at]), Load<float>(&facet[at + 4]),
                                          Load<float>(&facet[at + 8])));
  }
  return mesh.AddFace(Triangle{first, first + 1, first + 2});
}

Status ReadBinary(Input& input, MeshBuilder& mesh) {
  if (input.Peek(kHeaderBytes).size() < kHeaderBytes) {
    return AtByte(input.window().size(), InvalidArgument("the file ends inside its header"));
  }
  const uint32_t count = FacetCount(input.window());
  input.Skip(kHeaderBytes);
  for (uint32_t i = 0; i < count; ++i) {
    const std::string_view facet = input.Peek(kFacetBytes);
    const Status added =
        facet.size() == kFacetBytes
            ? AddBinaryFacet(facet, mesh)
            : InvalidArgument("the file is shorter than its triangle count: it has {} of {}", i,
                              count);
    TRIHIT_RETURN_IF_ERROR(AtByte(input.position(), added));
    input.Skip(kFacetBytes);
  }
  if (input.Peek(kFacetBytes).size() < kFacetBytes) return {};
  return AtByte(input.position(),
                InvalidArgument("the file goes on after the {} triangles in its header", count));
}

class AsciiReader {
 public:
  explicit AsciiReader(MeshBuilder& mesh) : mesh_(mesh), numbers_(mesh.MakeNumberReader()) {}

  Status Read(Input& input) {
    LineReader lines(input);
    mesh_.TolerateBlemishes([&](const Status& problem) { return lines.Here(problem); });
    for (std::string_view rest; lines.Next(rest);) {
      for (SkipSpace(rest); !rest.empty(); SkipSpace(rest)) {
        TRIHIT_RETURN_IF_ERROR(lines.Here(TakeStatement(rest)));
      }
    }
    TRIHIT_RETURN_IF_ERROR(lines.status());
    if (!in_solid_) return {};
    return lines.Here(InvalidArgument("the file ends before \"endsolid\"; is it cut off?"));
  }

 private:
  Status TakeStatement(std::string_view& rest) {
    const std::string_view word = TakeWord(rest);
    std::string keyword = ToLower(word);
    if (keyword == "end") keyword += ToLower(TakeWord(rest));
    if (keyword == "solid" || keyword == "endsolid" || keyword[0] == '#') {
      const std::string_view name = Trim(std::exchange(rest, {}));
      if (keyword[0] == '#') return {};
      in_solid_ = keyword == "solid";
      mesh_.groups().SetObject(in_solid_ ? mesh_.groups().NameNewObject(name) : "");
      return RequireLoopEnded();
    }
    if (!in_solid_) return InvalidArgument("expected \"solid\", and found {}", Quoted(word));
    if (keyword == "vertex") return TakeVertex(rest);
    if (keyword == "endloop") return EndLoop();
    if (keyword == "facet" || keyword == "endfacet") return RequireLoopEnded();
    if (keyword == "normal" || keyword == "color") {
      // These are skipped, because exporters write such things as -1.#IND for a facet with no area.
      for (int i = 0; i < 3; ++i) TakeWord(rest);
    } else if (keyword != "outer" && keyword != "loop") {
      return InvalidArgument("{} is not an STL keyword, such as \"vertex\"", Quoted(word));
    }
    return {};
  }

  Status TakeVertex(std::string_view& rest) {
    std::array<double, 3> at = {};
    for (double& coordinate : at) {
      TRIHIT_RETURN_IF_ERROR(numbers_.Take(rest, coordinate));
      coordinate = mesh_.FromText(coordinate);
    }
    loop_.push_back(static_cast<uint32_t>(mesh_.vertex_count()));
    return mesh_.AddVertex(at[0], at[1], at[2]);
  }

  Status EndLoop() {
    TRIHIT_RETURN_IF_ERROR(mesh_.AddFace(loop_));
    loop_.clear();
    return {};
  }

  Status RequireLoopEnded() const {
    return loop_.empty() ? Status() : InvalidArgument("the last facet has no \"endloop\"");
  }

  MeshBuilder& mesh_;
  NumberReader numbers_;
  std::vector<uint32_t> loop_;
  bool in_solid_ = false;
};

}  // namespace

Status ReadStl(Input& input, MeshBuilder& mesh) {
  return IsBinary(input) ? ReadBinary(input, mesh) : AsciiReader(mesh).Read(input);
}

}  // namespace trihit::formats
