// Adds up the samples of a tile's pixels, and decides when each pixel has had enough.
#pragma once

#include "simd/shade/layout.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

/// Running means: unlike sums, they keep a constant exactly at any number of samples.
class Film {
 public:
  /// Pixels are judged after each this many samples.
  static constexpr int kRound = 16;

  struct Pixels {
    Float3 color, albedo;
    Float alpha, count;
    Float3 deviation;  ///< the sum of the colour's squared deviations, by Welford's method

    /// Of the mean, if the samples were independent. Stratified ones do better.
    HWY_INLINE Float3 variance() const {
      return deviation * (1.0F / max(count * (count - 1.0F), 1.0F));
    }
  };
  static_assert(kFloatsIn<Pixels> == TileProgress::kPlanes);

  /// `progress` may be null.
  void begin(const TileProgress* progress, PacketList packets) {
    for (const int packet : packets) {
      auto* planes = reinterpret_cast<Float*>(&pixels_[packet]);
      for (int plane = 0; plane < TileProgress::kPlanes; ++plane)
        planes[plane] =
            progress != nullptr ? load(&progress->planes[plane][packet * kLanes]) : 0.0F;
    }
  }

  void save(TileProgress& progress, PacketList packets) const {
    for (const int packet : packets) {
      const auto* planes = reinterpret_cast<const Float*>(&pixels_[packet]);
      for (int plane = 0; plane < TileProgress::kPlanes; ++plane)
        store(planes[plane], &progress.planes[plane][packet * kLanes]);
    }
  }

  /// Finds the pixels that take this sample and the rest of its round, and lists their packets.
  PacketList open(int sample, float noise_target, PacketList packets) {
    // Fewer samples say too little of their own noise.
    const bool judged = noise_target > 0 && sample % kRound == 0 && sample >= 2 * kRound;
    size_t count = 0;
    for (const uint16_t packet : packets) {
      const Pixels& pixels = pixels_[packet];
      Mask open = equal(pixels.count, static_cast<float>(sample));
      if (judged) open = open & (noise_of(pixels) > noise_target);
      open_[packet] = open;
      open_packets_[count] = packet;
      count += any(open) ? 1 : 0;
    }
    return {open_packets_.data(), count};
  }

  HWY_INLINE Mask is_open(int packet) const { return open_[packet]; }
  HWY_INLINE const Pixels& operator[](int packet) const { return pixels_[packet]; }

  /// Counts the sample. Each quantity takes its samples in order, but at its own pace.
  HWY_INLINE void add_alpha(int packet, int sample, Float alpha) {
    Pixels& pixels = pixels_[packet];
    pixels.alpha = lerp(pixels.alpha, alpha, share(packet, sample));
    pixels.count = pixels.count + zero_unless(open_[packet], 1.0F);
  }

  HWY_INLINE void add_albedo(int packet, int sample, const Float3& albedo) {
    Float3& mean = pixels_[packet].albedo;
    mean = mul_add(albedo - mean, share(packet, sample), mean);
  }

  HWY_INLINE void add_color(int packet, int sample, const Float3& color) {
    Pixels& pixels = pixels_[packet];
    const Float3 change = select(open_[packet], color - pixels.color, broadcast({}));
    pixels.color = mul_add(change, share(packet, sample), pixels.color);
    const Float3 tame = min(abs(change), broadcast({1e15F, 1e15F, 1e15F}));
    pixels.deviation = mul_add(tame * tame, 1.0F - share(packet, sample), pixels.deviation);
  }

 private:
  HWY_INLINE Float share(int packet, int sample) const {
    return zero_unless(open_[packet], 1.0F / static_cast<float>(sample + 1));
  }

  /// The standard error of the noisiest channel, over the square root of the brightest. As on a
  /// screen, the same error counts for more in the dark.
  static HWY_INLINE Float noise_of(const Pixels& pixels) {
    const Float brightness = max(largest(pixels.color), 0.01F);
    return sqrt(largest(pixels.variance()) / (brightness * max(brightness, 1.0F)));
  }

  PerPacket<Pixels> pixels_;
  PerPacket<Mask> open_;
  PerPacket<uint16_t> open_packets_;
};

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
