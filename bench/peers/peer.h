// What the timing loop asks of a peer. The build defines WIDTH, HEIGHT, TEXTURE_WIDTH and
// TEXTURE_HEIGHT, so that a peer's compiler may use them.
#pragma once

#include <vector>

/// A slow peer is timed on only some bands of this many rows.
constexpr int kBandRows = 4;

/// `texels` are linear RGB, bottom row first. Compiles whatever is still to be compiled.
void prepare(const std::vector<float>& texels, int threads);
/// Renders the bands that start at these rows, counted from the bottom.
void draw(const std::vector<int>& bands);
/// The red plane, then the green and the blue.
std::vector<float> pixels();
