// What the sample needs of an engine, at its simplest. Centimetres; X is forward, Y right and Z up.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include <tracerline.hpp>

namespace tl = tracerline;

using Vector = TlVec3;

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length(Vector a) { return std::sqrt(dot(a, a)); }
inline Vector unit(Vector a) { return a * (1 / length(a)); }

// Stands for ACharacter with its ability system component.
struct Character {
    static constexpr Vector eye_offset{0, 0, 64};
    static constexpr Vector muzzle_offset{50, 20, 35};
    static constexpr Vector camera_offset{-300, 60, 90};
    static constexpr double radius = 34;
    static constexpr double half_height = 88;

    uint32_t id = 0;
    Vector start{};
    Vector velocity{};
    double health = 100;
    int ammo = 0;
    // A gameplay tag that a power-up grants.
    bool riptide = false;
    // On a client: how far the extrapolated and smoothed mesh is from where the server had the character.
    Vector mesh_error{};

    Vector location(double time) const { return start + velocity * time + mesh_error; }
};

// A wall that faces the players.
struct Wall {
    double x;
    double left;
    double right;
    const char* physical_material;
};

// Stands for FHitResult.
struct HitResult {
    double distance;
    Vector normal;
    const char* physical_material;
};

// Stands for UWorld. Each machine has its own.
struct World {
    std::vector<Wall> walls;
    std::vector<Character> characters;

    Character& character(uint32_t id) {
        return *std::find_if(characters.begin(), characters.end(), [&](const Character& one) { return one.id == id; });
    }

    // A line trace on a channel that pawns ignore.
    std::optional<HitResult> line_trace(Vector start, Vector direction, double reach) const {
        std::optional<HitResult> nearest;
        for (const Wall& wall : walls) {
            const double distance = (wall.x - start.x) / direction.x;
            const double y = start.y + direction.y * distance;
            if (distance >= 0 && distance <= reach && y >= wall.left && y <= wall.right) {
                nearest = HitResult{distance, {-1, 0, 0}, wall.physical_material};
                reach = distance;
            }
        }
        return nearest;
    }

    // How far the thing under the crosshair is, pawns included.
    double crosshair_distance(Vector camera, Vector direction, double time, uint32_t self) const {
        const double sky = 100000;
        const auto wall = line_trace(camera, direction, sky);
        double nearest = wall ? wall->distance : sky;
        for (const Character& other : characters) {
            const double along = dot(other.location(time) - camera, direction);
            const double miss = length(camera + direction * along - other.location(time));
            if (other.id != self && along > 0 && miss < Character::radius) {
                nearest = std::min(nearest, along);
            }
        }
        return nearest;
    }
};
