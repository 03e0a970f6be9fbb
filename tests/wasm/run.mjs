// @ts-check
// Runs the `main` of a WebAssembly module, with the imports that host.rs declares.
import { readFileSync } from "node:fs";
import process from "node:process";

/** @typedef {{ memory: WebAssembly.Memory, show_panics(): void, main(): number }} Exports */

const host = {
  now: () => performance.now(),
  /** @type {(start: number, len: number) => void} */
  print_line: (start, len) => {
    const line = new Uint8Array(program.memory.buffer, start, len);
    console.log(new TextDecoder().decode(line));
  },
};
const bytes = readFileSync(process.argv[2]);
const { instance } = await WebAssembly.instantiate(bytes, { host });
const program = /** @type {Exports} */ (instance.exports);
program.show_panics();
process.exitCode = program.main();
