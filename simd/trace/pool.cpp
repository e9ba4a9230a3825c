// Compiled once for each instruction set: see numbers/target.h.
#include "simd/trace/pool.h"

#include <cstddef>

#include "simd/glsl/machine.h"
#include "simd/trace/quarry.h"

HWY_BEFORE_NAMESPACE();
namespace raylane::HWY_NAMESPACE {
namespace {

/// Most rays end soon. The few others would leave the GLSL machine's lanes idle, so they go on by
/// several guessed steps at once. That depends on no ray but their own.
constexpr int steps_in_round(int round) { return round < 12 ? 1 : round < 24 ? 2 : 4; }

constexpr int kBatch = 2 * kGroupPackets;

}  // namespace

void Pool::add(int packet, const Entrant& ray) {
  const Stride stride{.t = ray.start,
                      .radius = 0.0F,
                      .slope = 0.0F,
                      .far_t = ray.restart,
                      .far_radius = 0.0F,
                      .side = 1.0F,
                      .exit = ray.exit,
                      .reach = ray.reach,
                      .tolerance = ray.tolerance,
                      .found = 0.0F};
  packets_[packet_count_++] = static_cast<uint16_t>(packet);
  store(kInfinity, &found_[packet * kLanes]);
  store(0.0F, &evaluations_[packet * kLanes]);
  members_.add({stride, ray.origin, ray.direction, hn::Iota(IntTag{}, packet * kLanes), 1.0F},
               ray.lanes);
}

template <Goal kGoal> class Pool::Run {
 public:
  HWY_INLINE Run(Pool& pool, const PoolTask& task, Registers<Float>& registers)
      : pool_(pool),
        members_(pool.members_),
        task_(task),
        strider_{task.view.spread, task.cell.pace},
        program_(program_of(task.solid, task.cell)),
        registers_(registers),
        group_(task.cell.scripted ? kGroupPackets : 1) {}

  void march() {
    list_packets();
    in_batches(kBatch, [&](PacketList batch) HWY_ATTR { begin(batch); });
    const int rounds = task_.cell.scripted ? kMaxSteps / 4 : kMaxSteps;
    for (int round = 1; walking_ > 0 && round < rounds; ++round) {
      const int steps = task_.cell.scripted ? steps_in_round(round) : 1;
      if (worth_closing_ranks(std::max(group_ / steps, 1))) close_ranks();
      in_batches(kBatch / steps, [&](PacketList batch) HWY_ATTR {
        if (steps == 1) advance<1>(batch, round % 3 == 0);
        if (steps == 2) advance<2>(batch, round % 2 == 0);
        if (steps == 4) advance<4>(batch, round % 2 == 0);
      });
    }
    for (const int packet : std::span(active_).first(count_)) {
      Stride stride = stride_of(packet);
      const Mask in_open_space = stride.radius > strider_.tolerance_at(stride, stride.t) * 4.0F;
      strider_.settle(stride, out_of_steps(task_.view, stride.walking(), in_open_space), stride.t);
      members_.write(packet, stride);
    }
    for (int packet = 0; packet < members_.packet_count(); ++packet) report(packet);
  }

 private:
  HWY_INLINE Stride stride_of(int packet) const { return members_.read<Stride>(packet); }

  HWY_INLINE void list_packets() {
    Member done{};
    done.home = kStreamRays;
    members_.pad(done);
    count_ = members_.packet_count();
    std::copy_n(kAllPackets.begin(), count_, active_.begin());
  }

  /// `work` must call `keep` for each packet of its batch.
  template <class Work> HWY_INLINE void in_batches(int size, const Work& work) {
    const int count = std::exchange(count_, 0);
    walking_ = 0;
    for (int first = 0; first < count; first += size)
      work(std::span(active_).subspan(first, std::min(size, count - first)));
  }

  HWY_INLINE void keep(int packet, const Stride& stride) {
    members_.write(packet, stride);
    const int walking = count_true(stride.walking());
    active_[count_] = static_cast<uint16_t>(packet);
    count_ += walking > 0 ? 1 : 0;
    walking_ += walking;
  }

  HWY_INLINE void place(int slot, int packet, Float t) {
    registers_.points[0][slot] =
        mul_add(members_.read<Float3>(packet, offsetof(Member, direction)), t,
                members_.read<Float3>(packet, offsetof(Member, origin)));
  }

  HWY_INLINE const Float* evaluate(size_t count) {
    run(task_.solid, program_, registers_, static_cast<int>(count));
    if (task_.tally != nullptr)
      task_.tally->lane_steps += (count + group_ - 1) / group_ * group_ * kLanes;
    return registers_.distances[0].data();
  }

  /// A ray starts again, a little further along, if it starts on the surface; and further back, if
  /// a cone took it inside.
  HWY_NOINLINE void begin(PacketList batch) {
    const Strider<kGoal> strider = strider_;
    for (size_t i = 0; i < batch.size(); ++i) place(i, batch[i], stride_of(batch[i]).t);
    const Float* fields = evaluate(batch.size());
    bool moved = false;
    for (size_t i = 0; i < batch.size() && !strider.kCone && !task_.from_outside; ++i) {
      const Stride stride = stride_of(batch[i]);
      const Mask on_surface = task_.view.lifted
                                  ? first_lanes(0)
                                  : equal(stride.t, 0.0F) & (abs(fields[i]) < stride.tolerance);
      const Mask too_far = (fields[i] < 0.0F) & (stride.far_t < stride.t);
      if (!any(on_surface | too_far)) continue;
      const Float t = select(on_surface, stride.tolerance * kDepartureTolerances,
                             select(too_far, stride.far_t, stride.t));
      members_.write(batch[i], t, offsetof(Stride, t));
      place(i, batch[i], t);
      moved = true;
    }
    if (moved) evaluate(batch.size());
    for (size_t i = 0; i < batch.size(); ++i) {
      Stride stride = stride_of(batch[i]);
      if (!task_.from_outside) stride.side = select(fields[i] < 0.0F, -stride.side, stride.side);
      stride.side = zero_unless(stride.t <= stride.exit, stride.side);
      strider.begin(stride, fields[i]);
      strider.finish(stride);
      keep(batch[i], stride);
    }
  }

  template <int kSteps> HWY_NOINLINE void advance(PacketList batch, bool halve) {
    const Strider<kGoal> strider = strider_;
    std::array<Float, kBatch> ts;
    int slot = 0;
    for (const int packet : batch) {
      const Stride stride = stride_of(packet);
      for (int step = 0; step < kSteps; ++step, ++slot) {
        ts[slot] = step == 0 ? strider.propose(stride, halve) : strider.guess(stride, ts[slot - 1]);
        place(slot, packet, ts[slot]);
      }
      if (task_.tally == nullptr) continue;
      constexpr size_t kAt = offsetof(Member, evaluations);
      const Float more = zero_unless(stride.walking(), float{kSteps});
      members_.write(packet, members_.read<Float>(packet, kAt) + more, kAt);
    }
    const Float* fields = evaluate(slot);
    slot = 0;
    for (const int packet : batch) {
      Stride stride = stride_of(packet);
      for (int step = 0; step < kSteps; ++step, ++slot) {
        const Float t = stride.t;
        const Float slope = stride.slope;
        strider.absorb(stride, ts[slot], fields[slot]);
        // A guess that fails says nothing about the slope.
        if (step > 0) stride.slope = select(equal(t, stride.t), slope, stride.slope);
      }
      keep(packet, stride);
    }
  }

  /// Moving a packet costs about as much as one step in a short program.
  HWY_INLINE bool worth_closing_ranks(int per_group) const {
    const int fewest = (walking_ + kLanes - 1) / kLanes;
    const auto groups = [&](int packets) { return (packets + per_group - 1) / per_group; };
    return groups(fewest) < groups(count_) && 6 * fewest < 5 * count_;
  }

  HWY_NOINLINE void close_ranks() {
    const int packets = (members_.clear() + kLanes - 1) / kLanes;
    for (int packet = 0; packet < packets; ++packet) {
      const Mask walking = stride_of(packet).walking();
      if (!all(walking)) report(packet);
      if (any(walking)) members_.add(members_.read(packet), walking);
    }
    list_packets();
  }

  HWY_INLINE void report(int packet) {
    const Int home = members_.read<Int>(packet, offsetof(Member, home));
    hn::ScatterIndex(stride_of(packet).found.raw, FloatTag{}, pool_.found_.data(), home.raw);
    if (task_.tally == nullptr) return;
    hn::ScatterIndex(members_.read<Float>(packet, offsetof(Member, evaluations)).raw, FloatTag{},
                     pool_.evaluations_.data(), home.raw);
  }

  Pool& pool_;
  Ranks<Member>& members_;
  const PoolTask& task_;
  Strider<kGoal> strider_;
  Program program_;
  Registers<Float>& registers_;
  int group_;  ///< packets that take as long as one

  PerPacket<uint16_t> active_;  ///< the packets in which a ray is walking
  int count_ = 0;               ///< of those
  int walking_ = 0;             ///< rays
};

void Pool::march(const PoolTask& task, Registers<Float>& registers) {
  if (packet_count_ == 0) return;
  switch (task.goal) {
    case Goal::nearest_hit: return Run<Goal::nearest_hit>(*this, task, registers).march();
    case Goal::any_hit: return Run<Goal::any_hit>(*this, task, registers).march();
    case Goal::first_touch: return Run<Goal::first_touch>(*this, task, registers).march();
  }
}

}  // namespace raylane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
