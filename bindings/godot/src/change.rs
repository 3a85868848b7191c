//! A change to a flight, as a script gives it.

use godot::prelude::*;
use tracerline::{Change, Relaunch, Weapons};

use crate::convert::{actor, array, optional_actor};
use crate::failure::{Failure, Fallible};
use crate::names::Names;

enum Wanted {
    End,
    Burst,
    Relaunch { velocity: Vector3, owner: i64, weapon: StringName },
    Lock(i64),
    Steer(Vector3),
}

/// What the server's game does to a pellet in flight: give it to the server's `change`, or to a `TracerlineRuling`.
#[derive(GodotClass)]
#[class(no_init)]
pub struct TracerlineChange {
    wanted: Wanted,
}

#[godot_api]
impl TracerlineChange {
    /// It ends, with no splash and no children.
    #[func]
    fn end() -> Gd<Self> {
        Gd::from_object(Self { wanted: Wanted::End })
    }

    /// It ends, with its splash and its children.
    #[func]
    fn burst() -> Gd<Self> {
        Gd::from_object(Self { wanted: Wanted::Burst })
    }

    /// It flies on from where it is at a new velocity, and with a new owner or weapon if those are given.
    #[func]
    fn relaunch(
        velocity: Vector3,
        #[opt(default = -1)] owner: i64,
        #[opt(default = "")] weapon: StringName,
    ) -> Gd<Self> {
        Gd::from_object(Self { wanted: Wanted::Relaunch { velocity, owner, weapon } })
    }

    /// If its weapon has `homing`, it turns towards this target from now on.
    #[func]
    fn lock(target: i64) -> Gd<Self> {
        Gd::from_object(Self { wanted: Wanted::Lock(target) })
    }

    /// If its weapon has `homing`, it turns towards this point from now on.
    #[func]
    fn steer(point: Vector3) -> Gd<Self> {
        Gd::from_object(Self { wanted: Wanted::Steer(point) })
    }
}

pub fn read_change(given: Option<&Gd<TracerlineChange>>, weapons: &Weapons, names: &Names) -> Fallible<Change> {
    let given = given.ok_or_else(|| Failure::invalid("the TracerlineChange is null"))?.bind();
    Ok(match &given.wanted {
        Wanted::End => Change::End,
        Wanted::Burst => Change::Burst,
        Wanted::Relaunch { velocity, owner, weapon } => {
            let mut relaunch = Relaunch::new(array(*velocity));
            relaunch.owner = optional_actor(*owner)?;
            relaunch.weapon = (!weapon.is_empty()).then(|| names.weapon_id(weapons, weapon)).transpose()?;
            Change::Relaunch(relaunch)
        }
        Wanted::Lock(target) => Change::Lock(actor(*target)?),
        Wanted::Steer(point) => Change::Steer(array(*point)),
    })
}
