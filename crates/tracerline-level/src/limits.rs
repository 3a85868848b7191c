//! The most that a level may hold. Anything larger is refused before it is built. A later release may raise these.

/// Bytes in a level file, and in all the external buffers of a glTF file together.
pub const MAX_FILE_BYTES: usize = 1 << 30;

/// Bytes of memory while a level is read: the file, its buffers, what they decompress to, and the mesh.
pub const MAX_MEMORY_BYTES: usize = 1_950_000_000;

/// Triangles in a mesh, counting each instance.
pub const MAX_TRIANGLES: usize = 10_000_000;

/// Nodes in a glTF file, and in its scene, counting a shared node once for each path to it.
pub const MAX_NODES: usize = 10_000_000;

/// Sparse entries in a glTF scene, counting an accessor each time that it is named.
pub const MAX_SPARSE_ENTRIES: usize = 100_000_000;

/// Steps of work on a glTF scene's skins and morph targets: about one for each joint and target of each corner.
pub(crate) const MAX_POSE_STEPS: usize = 1_000_000_000;

/// Bytes in a material's name.
pub const MAX_NAME_BYTES: usize = 1024;

/// Corners of one OBJ face.
pub const MAX_FACE_CORNERS: usize = 4096;

/// Metres from the origin along any axis.
pub const MAX_COORDINATE: f64 = 1e9;
