#include "base/repeats.hpp"

#include <doctest/doctest.h>

namespace pysvm {
namespace {

TEST_CASE("a compacted list has the same numbers") {
  for (const Values& values :
       {Values{3, 3, 3}, Values{1, 1, 2, 2}, Values{1, 1, 2, 3}, Values{1, 1, 2}}) {
    Repeats list(values);
    list.compact();
    list.compact();
    CHECK(list.first(std::ssize(values)) == values);
    CHECK(list.at(Indices{2, 0}).first(2) == Values{values[2], values[0]});
  }
  CHECK(Repeats()[std::numeric_limits<Place>::max()] == 0);
}

}  // namespace
}  // namespace pysvm
