// Layers such as depth, when they come as 16-bit PNG files.
#pragma once

#include "core/compare/align.h"

namespace raylane {

struct DataPicture {
  Layer layer;
  Tolerance tolerance;  ///< for stored values, from 0 to 1
};

/// Null for a colour, or a layer of another program.
const DataPicture* find_data(std::string_view layer);

/// The last word of a path that names a layer which fits a picture of so many channels, or null.
const DataPicture* data_in_name(std::string_view file, size_t channels);

/// What raylane's 16-bit picture of these values would hold. NaN stays.
std::vector<Plane> as_data_picture(const std::vector<Plane>& planes, const Channels& source,
                                   Layer layer, double depth_scale);

}  // namespace raylane
