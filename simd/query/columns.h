// One ray's or point's floats within an array of packets.
#pragma once

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

template <class T> HWY_INLINE size_t float_index(unsigned ray, int channel) {
  return ray / kLanes * (size_t{kFloatsIn<T>} * kLanes) + static_cast<size_t>(channel) * kLanes +
         ray % kLanes;
}

template <class T> HWY_INLINE void set_ray(PerPacket<T>& packets, int ray, const float* channels) {
  auto* floats = reinterpret_cast<float*>(packets.data());
  for (int channel = 0; channel < kFloatsIn<T>; ++channel)
    floats[float_index<T>(ray, channel)] = channels[channel];
}

template <class T> HWY_INLINE float get_ray(const PerPacket<T>& packets, int ray, int channel = 0) {
  return reinterpret_cast<const float*>(packets.data())[float_index<T>(ray, channel)];
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
