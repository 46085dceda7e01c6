// Load a GLB in Babylon.js without a display, allowing it one more level of MSFT_lod each time, from the coarsest.
// Prints the number of triangles that it shows each time, as a JSON array.
// Usage: node babylon_levels.mjs FILE LEVELS
import { readFile } from 'node:fs/promises';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { AppendSceneAsync, SceneLoader } from '@babylonjs/core/Loading/sceneLoader.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/MSFT_lod.js';

async function trianglesShown(bytes, maxLODsToLoad) {
  const scene = new Scene(new NullEngine());
  const complete = new Promise((resolve) =>
    SceneLoader.OnPluginActivatedObservable.addOnce((loader) => resolve(loader.whenCompleteAsync())));
  const pluginOptions = { gltf: { extensionOptions: { MSFT_lod: { maxLODsToLoad } } } };
  await AppendSceneAsync(bytes, scene, { pluginExtension: '.glb', pluginOptions });
  await complete;
  const indices = scene.meshes.filter((mesh) => mesh.isEnabled())
    .map((mesh) => mesh.getTotalIndices() || mesh.getTotalVertices());
  scene.getEngine().dispose();
  return indices.reduce((sum, count) => sum + count / 3, 0);
}

Logger.LogLevels = Logger.ErrorLogLevel;
const [file, levels] = process.argv.slice(2);
const shown = [];
while (shown.length < Number(levels)) shown.push(await trianglesShown(await readFile(file), shown.length + 1));
console.log(JSON.stringify(shown));
