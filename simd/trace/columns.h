// One ray's or point's numbers within an array of packets.
#pragma once

#include <bit>
#include <cstring>

#include "simd/trace/rays.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {

template <class T> HWY_INLINE size_t float_index(unsigned ray, int channel) {
  return ray / kLanes * (size_t{kFloatsIn<T>} * kLanes) + static_cast<size_t>(channel) * kLanes +
         ray % kLanes;
}

/// Number is float or int32_t, as the packets hold.
template <class Number, class T>
HWY_INLINE Number& lane_of(T* packets, unsigned ray, int channel = 0) {
  return reinterpret_cast<Number*>(packets)[float_index<T>(ray, channel)];
}

template <class Work> HWY_INLINE void for_lanes(Mask lanes, const Work& work) {
  for (unsigned rest = to_bits(lanes); rest != 0; rest &= rest - 1) work(std::countr_zero(rest));
}

template <class T> HWY_INLINE void set_ray(PerPacket<T>& packets, int ray, const float* channels) {
  for (int channel = 0; channel < kFloatsIn<T>; ++channel)
    lane_of<float>(packets.data(), ray, channel) = channels[channel];
}

template <class T> HWY_INLINE float get_ray(const PerPacket<T>& packets, int ray, int channel = 0) {
  return lane_of<const float>(packets.data(), ray, channel);
}

template <class T>
HWY_INLINE void copy_ray(const PerPacket<T>& from, unsigned ray, PerPacket<T>& to, unsigned place) {
  for (int channel = 0; channel < kFloatsIn<T>; ++channel)
    std::memcpy(&lane_of<float>(to.data(), place, channel),
                &lane_of<const float>(from.data(), ray, channel), sizeof(float));
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
