/** The core for games that are declared in a schema file. Generated code imports it. */
export const core: URL = new URL("./core.wasm", import.meta.url);
