// The worker that runs Python. It starts from a data address, so it can import no other file.
//
// Its first message holds the parts of the runtime. Each later one is a call for worker.py.

// Nothing is fetched from here: Pyodide's requests are answered from the parts.
const HOME = "file:///pyodide/";

let worker;

/** Fetching a data address would wait for the page, which is busy starting Plotly. */
function unpack(base64) {
  const bytes = Uint8Array.fromBase64?.(base64) ?? decoded(base64);
  const { body } = new Response(bytes);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

function decoded(base64) {
  const letters = atob(base64), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/** Without a short name, each line of a stack trace would hold the whole address. */
function run(name, source) {
  const named = `${source}\n//# sourceURL=${name}`;
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(named)}`);
}

/** Pyodide only logs a failure to compile its WebAssembly, and then waits for ever. */
function failureToCompile() {
  const { instantiateStreaming } = WebAssembly;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...all) =>
      instantiateStreaming(...all).catch((error) => (reject(error), Promise.reject(error)));
  });
}

async function start({ parts, course }) {
  const [wasm, stdlib, packages, scripts] = await Promise.all(
    [parts.wasm, parts.stdlib, parts.packages, parts.pyodide].map(unpack),
  );
  const answers = {
    [`${HOME}pyodide.asm.wasm`]: new Response(wasm, {
      headers: { "Content-Type": "application/wasm" },
    }),
    [`${HOME}python_stdlib.zip`]: { ok: true, arrayBuffer: () => Promise.resolve(stdlib) },
  };
  globalThis.fetch = (address) => {
    const answer = answers[address];
    delete answers[address];
    return Promise.resolve(answer);
  };
  const { loader, module, info } = await new Response(scripts).json();
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    run("pyodide.mjs", loader),
    run("pyodide.asm.mjs", module),
  ]);
  postMessage({ progress: 0.2 });
  const lockFileContents = { info, packages: {} };
  const pyodide = await Promise.race([
    failureToCompile(),
    loadPyodide({ indexURL: HOME, packageBaseUrl: HOME, lockFileContents, createPyodideModule }),
  ]);
  postMessage({ progress: 0.55 });
  const extractDir = pyodide.pyimport("site").getsitepackages()[0];
  pyodide.unpackArchive(packages, "zip", { extractDir });
  pyodide.pyimport("numpy");
  postMessage({ progress: 0.8 });
  const host = pyodide.pyimport("regplane.components.hosts.site.worker").Worker(course);
  return { host, toBytes: pyodide.runPython("lambda buffer: buffer.to_bytes()") };
}

async function call({ method, uploads, values }) {
  const { host, toBytes } = await worker, proxies = [];
  try {
    const given = [];
    for (const value of values) {
      const content = value.packed ? await unpack(value.packed) : value;
      if (typeof content !== "string") proxies.push(toBytes(content));
      given.push(typeof content === "string" ? content : proxies.at(-1));
    }
    proxies.push(host.call(method, uploads, ...given));
    return proxies.at(-1).toJs();
  } finally {
    for (const proxy of proxies) proxy.destroy();
  }
}

addEventListener("message", async ({ data }) => {
  try {
    if (data.parts) await (worker = start(data));
    postMessage({ id: data.id, answer: data.parts ? ["value"] : await call(data) });
  } catch (error) {
    postMessage({ fatal: String(error.message ?? error).slice(-300) });
  }
});
