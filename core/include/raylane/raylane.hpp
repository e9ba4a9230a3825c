// raylane's C++ interface.
#pragma once

#include "raylane/batch.hpp"
#include "raylane/compare.hpp"
#include "raylane/error.hpp"
#include "raylane/export.hpp"
#include "raylane/image.hpp"
#include "raylane/machine.hpp"
#include "raylane/query.hpp"
#include "raylane/scene.hpp"
#include "raylane/texture.hpp"
#include "raylane/value.hpp"
