// The character controller: it takes one capsule from its start toward where it is wanted.

#pragma once

#include <cstdint>
#include <optional>

#include "server/queries/move/body.h"
#include "server/queries/move/collider.h"
#include "server/queries/move/nearby_triangles.h"
#include "server/queries/move/slide_planes.h"
#include "trihit/query.h"

namespace trihit::character {

// Where a move has got to. The controller copies one to try a step that it may take back.
struct Progress : Stance {
  // A sum of Contact bits.
  uint32_t contacts = 0;
};

class Controller {
 public:
  Controller(const Body& body, NearbyTriangles& nearby)
      : body_(body), nearby_(nearby), collider_(body, nearby) {}

  // The result means nothing if the search has run out of work.
  Progress Run(const Segment& move);

 private:
  // The outcome of a horizontal slide.
  struct Slide {
    // Whether something shortened or turned it.
    bool turned = false;
    // Whether a long slide stopped after one stride on a slope, and has further to go.
    bool paused = false;
    // The top of the lowest wall in its way that may be a step.
    std::optional<double> step_top;
    Point step_normal = {};
  };

  void GatherAround(const Point& start, const Point& motion);
  bool IsClear(const Stance& stance) const;
  bool PushOut(Progress& now);

  void Walk(Progress& now, const Point& wanted);
  bool Stride(Progress& now, const Point& wanted);
  HalfSpace GroundPlane(const Stance& stance, const Point& wanted) const;
  void StepUp(const Progress& start, const Point& wanted, double max_height, Slide& slide,
              Progress& best);
  bool LandOnStep(Progress& now, double lowest, double max_height, const Point& normal);
  void StickToGround(Progress& now, double depth);

  void Fly(Progress& now, const Point& wanted);
  Slide SlideHorizontally(Progress& now, const Point& wanted, const HalfSpace& base,
                          double max_step_height);
  void SlideVertically(Progress& now, double rise);
  std::optional<Touch> Advance(Progress& now, const Point& goal);

  const Body& body_;
  NearbyTriangles& nearby_;
  Collider collider_;
  int64_t sweeps_left_ = 0;
};

}  // namespace trihit::character
