#include <array>
#include <cmath>

#include "client/formats/mesh/mesh_readers.h"
#include "client/formats/mesh/ply_header.h"
#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

using Role = PlyProperty::Role;

// Reads the numbers after the header. A record is one vertex or face, which in ASCII is one line.
class Values {
 public:
  Values(Input& input, LineReader& lines, const PlyHeader& header, MeshBuilder& mesh)
      : input_(input),
        lines_(lines),
        mesh_(mesh),
        order_(header.byte_order),
        numbers_(mesh.MakeNumberReader()) {
    if (order_) lines_.FinishLine();
  }

  // Returns false if the file has no more records.
  bool StartRecord() {
    if (order_) return !input_.Peek(1).empty();
    while (lines_.Next(rest_)) {
      if (!Trim(rest_).empty()) return true;
    }
    return false;
  }

  Status Read(const Scalar& type, double& value, bool is_coordinate = false) {
    if (order_) {
      const std::string_view bytes = input_.Peek(type.bytes);
      ran_out_ = bytes.size() < type.bytes;
      if (ran_out_) return InvalidArgument("a number is cut off");
      value = type.load(bytes.data(), *order_);
      input_.Skip(type.bytes);
      return {};
    }
    const std::string_view word = TakeWord(rest_);
    // An index may need more bits than a float has. Zero is read as a float, to keep its sign.
    if (const int64_t whole = ParseInteger(word).value_or(0); whole != 0) {
      value = static_cast<double>(whole);
      return {};
    }
    TRIHIT_RETURN_IF_ERROR(numbers_.Read(word, value));
    if (is_coordinate) value = mesh_.FromText(value);
    return {};
  }

  // Exporters often add colours that they do not declare.
  Status EndRecord() {
    const std::string_view extra = Trim(rest_);
    if (extra.empty()) return {};
    Status problem =
        InvalidArgument("{} is more than the header declares for the line", Quoted(extra));
    for (std::string_view word; !(word = TakeWord(rest_)).empty();) {
      if (!NumberReader::IsNumber(word)) return problem;
    }
    if (!std::exchange(warned_of_extra_, true))
      mesh_.Warn(fmt::format("{}; such values are left out", Here(problem).message()));
    return {};
  }

  bool ran_out() const { return ran_out_; }

  Status Here(const Status& problem) const {
    TRIHIT_RETURN_IF_ERROR(lines_.status());
    return order_ ? AtByte(input_.position(), problem) : lines_.Here(problem);
  }

 private:
  Input& input_;
  LineReader& lines_;
  MeshBuilder& mesh_;
  std::optional<std::endian> order_;
  NumberReader numbers_;
  std::string_view rest_;
  bool ran_out_ = false;
  bool warned_of_extra_ = false;
};

class RecordReader {
 public:
  RecordReader(Values& values, MeshBuilder& mesh) : values_(values), mesh_(mesh) {}

  Status Read(const PlyElement& element) {
    std::array<double, 3> at = {};
    for (const PlyProperty& property : element.properties) {
      double value = 0;
      TRIHIT_RETURN_IF_ERROR(values_.Read(property.length_type.value_or(property.type), value,
                                          property.role <= Role::kZ));
      if (property.length_type) TRIHIT_RETURN_IF_ERROR(ReadList(property, value));
      if (property.role <= Role::kZ) at[static_cast<size_t>(property.role)] = value;
    }
    TRIHIT_RETURN_IF_ERROR(values_.EndRecord());
    return element.name == "vertex" ? mesh_.AddVertex(at[0], at[1], at[2]) : Status();
  }

 private:
  static bool IsWholeBelow(double value, double end) {
    return value >= 0 && value < end && value == std::floor(value);
  }

  Status ReadList(const PlyProperty& list, double length) {
    if (!IsWholeBelow(length, 0x1p32)) return InvalidArgument("a list has {} entries", length);
    corners_.clear();
    for (auto left = static_cast<uint32_t>(length); left > 0; --left) {
      double index = 0;
      TRIHIT_RETURN_IF_ERROR(values_.Read(list.type, index));
      if (list.role == Role::kUnused) continue;
      if (list.role == Role::kStrips && index == -1) {
        TRIHIT_RETURN_IF_ERROR(mesh_.AddStrip(corners_));
        corners_.clear();
      } else if (IsWholeBelow(index, static_cast<double>(mesh_.vertex_count()))) {
        corners_.push_back(static_cast<uint32_t>(index));
      } else {
        return InvalidArgument("a face uses vertex index {} of {} (0-based)", index,
                               mesh_.vertex_count());
      }
    }
    if (list.role != Role::kFace) return mesh_.AddStrip(corners_);
    return mesh_.AddFace(corners_);
  }

  Values& values_;
  MeshBuilder& mesh_;
  std::vector<uint32_t> corners_;
};

}  // namespace

Status ReadPly(Input& input, MeshBuilder& mesh) {
  LineReader lines(input);
  TRIHIT_ASSIGN_OR_RETURN(const PlyHeader header, ReadPlyHeader(lines));
  Values values(input, lines, header, mesh);
  mesh.TolerateBlemishes([&](const Status& problem) { return values.Here(problem); });
  RecordReader records(values, mesh);
  for (const PlyElement& element : header.elements) {
    for (uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      const bool started = values.StartRecord();
      const Status status = started ? records.Read(element) : Status();
      if (!started || values.ran_out()) {
        return values.Here(InvalidArgument("the file ends before the last {}: it has {} of {}",
                                           Printable(element.name), i, element.count));
      }
      if (!status.ok()) return values.Here(status);
    }
  }
  // Binary exporters may add a line ending.
  const bool goes_on = header.byte_order ? input.Peek(3).size() == 3 : values.StartRecord();
  return values.Here(goes_on ? InvalidArgument("the file holds more than its header counts")
                             : Status());
}

}  // namespace trihit::formats
