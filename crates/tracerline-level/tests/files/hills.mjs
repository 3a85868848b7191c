// Makes the six hill*.glb files: one small mesh of our own, plain and through the two formats' reference encoders.
// The tests read the files, and do not need this script. Run a copy of it in an empty folder:
//
//   npm install @gltf-transform/core@4.5.1 @gltf-transform/extensions@4.5.1 draco3dgltf@1.5.7 gltfpack@1.3
//   node hills.mjs

import { execSync } from 'node:child_process';
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';

/** Vertices along each side of the square. */
const SIDE = 5;
const grid = Array.from({ length: SIDE * SIDE }, (_, index) => ({ x: index % SIDE, z: Math.floor(index / SIDE) }));

/**
 * @param {boolean} posed With a morph target at half weight, and a skin of two joints.
 * @returns {Document}
 */
function hill(posed) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const perVertex = (type, Kind, values) => accessor(type, new Kind(grid.flatMap(values)));

  const cell = ({ x, z }, at) => (x < SIDE - 1 && z < SIDE - 1 ? [at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1] : []);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', perVertex('VEC3', Float32Array, ({ x, z }) => [x, (((x % 2) + 3 * z) % 4) / 4, z]))
    .setIndices(accessor('SCALAR', new Uint16Array(grid.flatMap(cell))))
    .setMaterial(document.createMaterial('turf'));
  const mesh = document.createMesh().addPrimitive(primitive);
  const node = document.createNode().setMesh(mesh);
  const scene = document.createScene().addChild(node);
  if (!posed) {
    node.setTranslation([10, 0, 0]);
    return document;
  }

  primitive.setAttribute('JOINTS_0', perVertex('VEC4', Uint8Array, () => [0, 1, 0, 0]));
  primitive.setAttribute('WEIGHTS_0', perVertex('VEC4', Float32Array, ({ x }) => [1 - x / 4, x / 4, 0, 0]));
  const lift = perVertex('VEC3', Float32Array, ({ z }) => [0, z, 0]);
  primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', lift));
  mesh.setWeights([0.5]);

  const root = document.createNode().setTranslation([0, 7, 0]);
  const tip = document.createNode().setTranslation([2, 0, 0]);
  scene.addChild(root.addChild(tip));
  const shift = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
  const binds = accessor('MAT4', new Float32Array([...shift(0), ...shift(-1)]));
  node.setSkin(document.createSkin().addJoint(root).addJoint(tip).setInverseBindMatrices(binds));
  return document;
}

const io = new NodeIO()
  .registerExtensions([KHRDracoMeshCompression])
  .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });

for (const [name, posed, gltfpackOptions] of [
  ['hill', false, '-cc'],
  ['hill_posed', true, '-cc -ce khr -vpf'],
]) {
  const document = hill(posed);
  await io.write(`${name}.glb`, document);
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  await io.write(`${name}_draco.glb`, document);
  execSync(`npx gltfpack -i ${name}.glb -o ${name}_meshopt.glb ${gltfpackOptions}`);
}
