//! The plugin group, the system sets, and what both halves share.

use bevy::app::{AnimationSystems, PluginGroupBuilder};
use bevy::prelude::*;
use bevy::transform::TransformSystems;

use crate::evidence::Evidence;
use crate::{Actors, level, problem, recording, weapons};

/// Every plugin that the crate's features allow. Add it after Bevy's plugins, and after Replicon's.
///
/// To change a setting, replace its plugin:
///
/// ```
/// # #[cfg(feature = "server")] {
/// use {bevy::prelude::*, bevy_tracerline::*};
///
/// let mut server = TracerlineServerPlugin { ticks_per_send: 1, ..default() };
/// server.settings.relevance = Some(200.0);
/// App::new().add_plugins((MinimalPlugins, TracerlinePlugins.set(server)));
/// # }
/// ```
#[derive(Debug, Default)]
pub struct TracerlinePlugins;

impl PluginGroup for TracerlinePlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>();
        #[cfg(feature = "server")]
        let group = group.add(crate::TracerlineServerPlugin::default());
        #[cfg(feature = "client")]
        let group = group.add(crate::TracerlineClientPlugin::default());
        #[cfg(feature = "replicon")]
        let group = group.add(crate::TracerlineRepliconPlugin);
        #[cfg(feature = "render")]
        let group = group.add(crate::TracerlineRenderPlugin::default()).add(crate::TracerlineOverlayPlugin);
        group
    }
}

/// When the plugins work. Messages that are written in one schedule can be read in any other.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TracerlineSystems {
    /// In `PreUpdate`. Loaded weapons are appended, and packets are taken in. Pass in your own transport's here.
    Receive,
    /// In `PreUpdate`, after `Receive`. The view time is set, and Replicon's actors are posed for it.
    Interpolate,
    /// In `FixedPostUpdate`, after Avian's step. The server records poses, judges shots, and writes hits.
    Resolve,
    /// In `PostUpdate`, after Bevy's animation and before transforms are propagated. The client fires, flies its
    /// tracers, and writes effects. Move actors before it.
    Predict,
    /// In `PostUpdate`, after `Predict`. Tracers and effects become meshes, and pooled bullets are placed.
    Draw,
    /// In `PostUpdate`, after `Predict`. This frame's packets are ready. Pass them to your own transport here.
    Send,
}

/// Who decides hits. With Replicon it follows the connection; otherwise set it when you join or leave a server.
///
/// A change starts a new match: shots in flight and on screen are dropped.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// This app does: a dedicated server, a listen server or single player.
    #[default]
    Authority,
    /// A server elsewhere does.
    Remote,
}

/// Each plugin adds this if no other has.
pub(crate) struct SharedPlugin;

impl SharedPlugin {
    pub fn add_to(app: &mut App) {
        if !app.is_plugin_added::<Self>() {
            app.add_plugins(Self);
        }
    }
}

impl Plugin for SharedPlugin {
    fn build(&self, app: &mut App) {
        use TracerlineSystems::{Draw, Interpolate, Predict, Receive, Send};
        app.init_resource::<Role>()
            .init_resource::<Actors>()
            .add_message::<Evidence>()
            .configure_sets(PreUpdate, (Receive, Interpolate).chain())
            .configure_sets(PostUpdate, (AnimationSystems, Predict, (Draw, Send)).chain())
            .configure_sets(PostUpdate, (Predict, Draw).before(TransformSystems::Propagate))
            .add_plugins((problem::plugin, weapons::plugin, level::plugin, recording::plugin));
    }

    fn finish(&self, app: &mut App) {
        level::finish(app);
        #[cfg(all(feature = "server", feature = "client"))]
        crate::host::install(app);
        #[cfg(feature = "server")]
        if app.is_plugin_added::<crate::TracerlineServerPlugin>() {
            return;
        }
        app.insert_resource(Role::Remote);
    }
}
