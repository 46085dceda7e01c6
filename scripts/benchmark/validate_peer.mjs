// Writes the Khronos validator's report on a self-contained file.
// Usage: node validate_peer.mjs INPUT OUTPUT
import { readFileSync, writeFileSync } from 'node:fs';
import validator from 'gltf-validator';

const [input, output] = process.argv.slice(2);
writeFileSync(output, JSON.stringify(await validator.validateBytes(readFileSync(input))));
