#pragma once

#include "libscene/core/components.h"

// How a positional emitter fades, by the formulas of KHR_audio_emitter. Gains are linear, and 1 is no loss.
namespace scene {

/// Nearer than `refDistance` there is no loss, and beyond `maxDistance` no further loss.
double distanceGain(const Emitter& emitter, double distance);

/// `angle` is between the emitter's axis and the way to the listener. From the inner cone to the outer, the gain goes
/// evenly from 1 to `coneOuterGain`.
double coneGain(const Emitter& emitter, double angle);

/// Throws Error, naming the value, if the formulas have no meaning for this emitter.
void checkEmitter(const Emitter& emitter);

} // namespace scene
