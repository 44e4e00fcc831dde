import { DunlinError, messageOf } from "./errors.js";

/** A core: where it is, its bytes, or the compiled module. */
export type CoreSource = URL | string | BufferSource | WebAssembly.Module;

/** What Node has for reading a file, with no import for a bundler to trip over. */
interface NodeGlobals {
  process?: { getBuiltinModule(name: "node:fs/promises"): { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> } };
}

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Compiles a core, once for each URL. */
export async function load(source: CoreSource): Promise<WebAssembly.Module> {
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source as BufferSource);
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  const url = String(source);
  const module = compiled.get(url) ?? download(url);
  compiled.set(url, module);
  try {
    return await module;
  } catch (error) {
    compiled.delete(url);
    const advice = "serve the .wasm file beside the script, or pass its URL as the option wasm";
    throw new DunlinError("invalid", `loading the core from ${url}: ${messageOf(error)}; ${advice}`);
  }
}

async function download(url: string): Promise<WebAssembly.Module> {
  const { process } = globalThis as NodeGlobals;
  if (process && url.startsWith("file:")) {
    return WebAssembly.compile(await process.getBuiltinModule("node:fs/promises").readFile(new URL(url)));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
