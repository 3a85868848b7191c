// When a server that animates nothing has to work out a mesh's bones.
#pragma once

namespace tracerline::unreal {

// With claims a server needs only one pose for each stance. It follows the blend into a new stance, and takes the pose
// once more when the character first stands still there, so that it keeps no half of a stride.
class RestPose {
public:
    static constexpr double blend_seconds = 0.5;

    // Takes the pose anew, as after a change of weapon.
    void restart() { stage_ = Stage::Unknown; }

    // Call it each tick. `stance` is any number that changes with the stance, such as the capsule's height.
    bool is_due(double now, double stance, bool moving) {
        if (stage_ == Stage::Unknown || stance != stance_) {
            stage_ = Stage::Blending;
            stance_ = stance;
            changed_at_ = now;
            moved_at_ = now;
        }
        if (moving) {
            moved_at_ = now;
        }
        if (stage_ != Stage::Resting && now - moved_at_ >= blend_seconds) {
            stage_ = Stage::Resting;
            return true;
        }
        if (stage_ == Stage::Blending && now - changed_at_ >= blend_seconds) {
            stage_ = Stage::MidStride;
            return true;
        }
        return stage_ == Stage::Blending;
    }

private:
    enum class Stage { Unknown, Blending, MidStride, Resting };

    Stage stage_ = Stage::Unknown;
    double stance_ = 0;
    double changed_at_ = 0;
    double moved_at_ = 0;
};

} // namespace tracerline::unreal
